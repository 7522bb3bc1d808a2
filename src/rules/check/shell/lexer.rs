//! Splits a shell script into commands. It is not a full parser: it only makes sure that text in
//! quotes, comments, substitutions and here-documents is not read as a command.

#[derive(Debug, Default)]
pub struct Word {
    /// As typed, with its quotes.
    pub text: String,
    pub has_bare_glob: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    And,
    Or,
    Pipe,
    /// `(`, as after a function's name.
    Open,
    /// `;`, `&`, `)` or the end of a line.
    Stop,
}

#[derive(Debug)]
pub struct Command {
    pub words: Vec<Word>,
    pub end: End,
    /// The command's line in the script, counted from 0.
    pub line: usize,
}

#[derive(Default)]
struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    commands: Vec<Command>,
    words: Vec<Word>,
    word: Word,
    first_line: usize,
    /// The delimiters of the here-documents that start on this line.
    documents: Vec<String>,
    in_double_brackets: bool,
}

pub fn commands(script: &str) -> Vec<Command> {
    let mut lexer = Lexer { rest: script, ..Lexer::default() };
    while let Some(c) = lexer.rest.chars().next() {
        lexer.step(c);
    }
    lexer.end_command(End::Stop);
    lexer.commands
}

impl<'a> Lexer<'a> {
    fn skip(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.ceil_char_boundary(length));
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn take(&mut self, length: usize) {
        if self.words.is_empty() && self.word.text.is_empty() {
            self.first_line = self.line;
        }
        let taken = self.skip(length);
        self.word.text.push_str(taken);
    }

    fn step(&mut self, c: char) {
        let starts = |prefix: &str| self.rest.starts_with(prefix);
        match c {
            ' ' | '\t' | '\r' => {
                self.skip(1);
                self.end_word();
            }
            '\\' if starts("\\\n") => _ = self.skip(2),
            '#' if self.word.text.is_empty() => {
                self.skip(self.rest.find('\n').unwrap_or(self.rest.len()));
            }
            '\\' | '\'' | '"' | '`' | '$' => self.take(quoted_length(self.rest)),
            '<' if starts("<<<") => self.take(3),
            '<' if starts("<<") => self.start_document(),
            '<' | '>' if starts(">&") || starts("<&") => self.take(2),
            '&' if starts("&>") => self.take(2),
            // zsh's `*(N)` is the standard way to let a glob match nothing.
            '(' if self.word.has_bare_glob && starts("(N") => {
                self.word.has_bare_glob = false;
                self.take(self.rest.find(')').map_or(1, |at| at + 1));
            }
            '&' | '|' | '(' | ')' if self.in_double_brackets && self.word.text != "]]" => {
                self.take(1)
            }
            '\n' | ';' | '&' | '|' | '(' | ')' => self.operator(c),
            _ => {
                self.word.has_bare_glob |= matches!(c, '*' | '?' | '[');
                self.take(1);
            }
        }
    }

    fn operator(&mut self, c: char) {
        let (end, length) = match c {
            '&' if self.rest.starts_with("&&") => (End::And, 2),
            '|' if self.rest.starts_with("||") => (End::Or, 2),
            '|' => (End::Pipe, 1),
            '(' => (End::Open, 1),
            _ => (End::Stop, 1),
        };
        self.end_command(end);
        self.skip(length);
        if c == '\n' {
            self.skip_documents();
        }
    }

    fn end_word(&mut self) {
        match self.word.text.as_str() {
            "" => return,
            "[[" => self.in_double_brackets = true,
            "]]" => self.in_double_brackets = false,
            _ => {}
        }
        self.words.push(std::mem::take(&mut self.word));
    }

    fn end_command(&mut self, end: End) {
        self.end_word();
        self.in_double_brackets = false;
        if !self.words.is_empty() {
            self.commands.push(Command {
                words: std::mem::take(&mut self.words),
                end,
                line: self.first_line,
            });
        }
    }

    fn start_document(&mut self) {
        let rest = self.rest[2..].trim_start_matches(['-', ' ']);
        let word = rest
            .split(|c: char| c.is_whitespace() || ";|&)<>".contains(c))
            .next()
            .unwrap_or_default();
        // A number after `<<`, as in `1 << 2`, is a bit shift and not a here-document.
        if !word.is_empty() && !word.starts_with(|c: char| c.is_ascii_digit()) {
            self.documents.push(word.replace(['\'', '"', '\\'], ""));
        }
        self.take(self.rest.len() - rest.len() + word.len());
    }

    fn skip_documents(&mut self) {
        for delimiter in std::mem::take(&mut self.documents) {
            while !self.rest.is_empty()
                && self.skip(self.rest.find('\n').map_or(self.rest.len(), |at| at + 1)).trim()
                    != delimiter
            {}
        }
    }
}

/// The length of the escape, quotation or expansion that `text` starts with.
fn quoted_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut closers: Vec<u8> = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let next = bytes.get(at + 1).copied();
        at += 1;
        match (closers.last().copied(), byte, next) {
            (Some(closer), ..) if closer == byte => drop(closers.pop()),
            (Some(b'\''), ..) => {}
            (_, b'\\', _) | (None, b'$', Some(b'*' | b'?' | b'#')) => at += 1,
            (_, b'$', Some(open @ (b'(' | b'{'))) => {
                closers.push(if open == b'(' { b')' } else { b'}' });
                at += 1;
            }
            (Some(b')'), b'(', _) => closers.push(b')'),
            (Some(b'"'), b'\'', _) => {}
            (_, b'\'' | b'"' | b'`', _) => closers.push(byte),
            _ => {}
        }
        if closers.is_empty() {
            break;
        }
    }
    at
}
