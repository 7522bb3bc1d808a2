//! Decides whether the lines of a broken value may be joined. Each line must clearly be prose.

use super::keys::key_or_text;
use super::{grammar, quotes, subject};
use crate::catalog::{Field, FieldType};
use crate::rewrite::{Draft, Reading};
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, slips};
use crate::syntax::{
    Item, Line, Span, closing_quote, field_name, is_speaker, lines, opens_example, real_comment,
};

/// How certain it is that the later lines of an invalid value belong to that value. Returns an
/// error for the first line that may be something else, such as a key.
pub fn reading(draft: &Draft, item: &Item, field: Option<&Field>) -> Result<Reading, Diagnostic> {
    let value = BrokenValue { draft, item, field };
    let all = || lines(&draft.text, item.span());
    let mut reading = Reading::Certain;
    for (above, line) in all().zip(all().skip(1)) {
        if line.is_empty() || line.next() <= item.value_start() {
            continue;
        }
        let is_example = draft.dialogue.contains(line.start()) || opens_example(line.text);
        reading = reading.max(match (is_example, line.column > item.column) {
            (true, true) => Reading::Certain,
            (true, false) => value.example_line(&line)?,
            (false, true) => value.indented_line(&above, &line)?,
            (false, false) => value.unindented_line(&above, &line)?,
        });
    }
    Ok(reading)
}

struct BrokenValue<'a> {
    draft: &'a Draft<'a>,
    item: &'a Item,
    field: Option<&'a Field>,
}

impl BrokenValue<'_> {
    fn source(&self) -> &str {
        self.draft.slice(Span::new(self.item.value_start(), self.item.span().end))
    }

    fn first_line(&self) -> &str {
        self.source().lines().next().unwrap_or_default().trim_end()
    }

    fn is_prose(&self) -> bool {
        self.field.is_some_and(|field| field.field_type == FieldType::Prose)
    }

    /// Whether a `|` or `>` header or enclosing quotes show that the author meant `line` as text.
    fn is_marked_as_text(&self, line: &Line) -> bool {
        quotes::is_header(self.first_line()) || self.quote_end() > Some(line.start())
    }

    /// The offset of the closing quote, if the value starts with a quote.
    fn quote_end(&self) -> Option<usize> {
        let source = self.source();
        source.strip_prefix(['"', '\''])?;
        Some(self.item.value_start() + closing_quote(source)?)
    }

    /// Checks whether an unindented line of an `<example>` can be part of the value. The value must
    /// be prose and keep its line breaks, and the line must not look like the next key.
    fn example_line(&self, line: &Line) -> Result<Reading, Diagnostic> {
        let first = self.first_line();
        let may_be_prose = first.contains(' ') || opens_example(first) || first.starts_with('|');
        let takes_examples = self.is_prose() || (self.field.is_none() && may_be_prose);
        let short_pair = key_of(line).filter(|_| line.text.split_whitespace().count() <= 4);
        let (message, help) = if !takes_examples {
            let subject = subject(self.draft, self.item);
            let message = format!("this example is below {subject}, which cannot contain examples");
            (message, "Move it directly below the description.")
        } else if first.starts_with('>') {
            let message = "this example would lose its line breaks in a `>` block";
            (message.to_owned(), "Change the `>` to `|`.")
        } else if let Some(key) = short_pair.filter(|key| !is_speaker(key)) {
            let message = format!("`{key}` may be a key, or part of the example above");
            (message, "If it is a key, put `</example>` above it. Otherwise indent the example.")
        } else {
            return Ok(Reading::Certain);
        };
        Err(Diagnostic::new(line.content, message).help(help))
    }

    /// Checks an indented line. It belongs to the value, unless it looks like a key or a list item.
    fn indented_line(&self, above: &Line, line: &Line) -> Result<Reading, Diagnostic> {
        let is_text = self.is_prose() || self.is_marked_as_text(line);
        let subject = || subject(self.draft, self.item);
        // The indentation does not prove that the line is text if it is only one space (perhaps a
        // typing mistake), or less than on the line above (perhaps meant to end the text).
        let has_unclear_indent = line.column == self.item.column + 1 || line.column < above.column;
        // Even inside text, a two-word line like `owner: bob` is probably a field. A longer one
        // like `keywords: soil, clay` is prose.
        let is_pair = |key: &&str| {
            key.starts_with(char::is_lowercase)
                && (line.text.split_whitespace().count() == 2 || has_unclear_indent)
                && !self.draft.kind.find(key).is_some_and(|field| field.in_prose)
                && self.draft.field(key).is_none()
        };
        let (message, help) = if let Some(key) = key_of(line).filter(|key| !is_text || is_pair(key))
        {
            let message = format!("`{key}` is indented as if it were part of {}", subject());
            (message, "Indent it like the other keys at its level.")
        } else if !is_text && is_bullet(line) {
            return Err(self.misplaced_item(line));
        } else {
            return Ok(Reading::Certain);
        };
        Err(Diagnostic::new(line.content, message).help(help))
    }

    /// Checks a line that is not indented. Only its words can show that it belongs to the value.
    fn unindented_line(&self, above: &Line, line: &Line) -> Result<Reading, Diagnostic> {
        let (draft, is_quoted) = (self.draft, self.quote_end() > Some(line.start()));
        if is_quoted && key_of(line).is_some_and(|key| draft.kind.is_known_key(key)) {
            return Err(quotes::unclosed(self.item.value_start()));
        }
        if self.starts_the_body(above, line) {
            let message =
                format!("{} seems to continue into the Markdown body", subject(draft, self.item));
            let help = "If the body starts here, put a closing `---` above it. Otherwise indent this text.";
            return Err(Diagnostic::new(line.content, message).help(help));
        }
        if line.is_comment() || (!is_quoted && slips::starts_comment(line.text)) {
            return Err(inner_comment(draft, self.item, line.content));
        }
        if is_bullet(line) && !self.is_prose() && !self.is_marked_as_text(line) {
            return Err(self.misplaced_item(line));
        }
        if let Some(label) = label_of(line) {
            return Err(key_or_text(line.content, label));
        }
        let own_reading = match field_at_start(draft, line) {
            Some(field) if may_be_a_word(field, above, line) => Some(Reading::Guessed),
            Some(_) => None,
            None if is_quoted => Some(Reading::Certain),
            None if line.span().contains(Span::at(self.item.value_start())) && !self.is_prose() => {
                return Ok(Reading::Guessed);
            }
            None if self.is_marked_as_text(line) => {
                Some(reading_of_words(above, line).unwrap_or(Reading::Guessed))
            }
            None => reading_of_words(above, line),
        };
        match (own_reading, self.takes_more_text(line)) {
            (Some(own), Some(host)) => Ok(own.max(host)),
            _ => Err(no_key(draft, line)),
        }
    }

    /// How certain it is that the value continues with `line`. `None` if the value is already
    /// complete, for example after its closing quote.
    fn takes_more_text(&self, line: &Line) -> Option<Reading> {
        let above = self.draft.slice(Span::new(self.item.value_start(), line.start())).trim_end();
        let is_closed = self.quote_end() == Some(self.item.value_start() + above.len().max(1) - 1);
        let is_structured =
            |field: &Field| grammar::applies_to(self.draft, field) || field.field_type.is_list();
        if is_closed && !quotes::is_header(above.trim_matches(['"', '\''])) {
            None
        } else if self.is_prose() || self.quote_end() > Some(line.start()) {
            Some(Reading::Certain)
        } else if self.field.is_some_and(is_structured) {
            None
        } else if self.first_line().contains(' ') || self.is_marked_as_text(line) {
            Some(Reading::Guessed)
        } else {
            None
        }
    }

    /// Whether `line` seems to start the Markdown body: it is a heading, or a separate last
    /// paragraph. The `---` below it is then a horizontal rule, and not the closing fence.
    fn starts_the_body(&self, above: &Line, line: &Line) -> bool {
        let below = self.draft.slice(Span::new(self.item.span().end, self.draft.inner().end));
        let is_set_off =
            above.is_empty() || (!below.is_empty() && above.text.trim_end().ends_with(['.', '。']));
        (line.is_comment() && above.is_empty())
            || (is_set_off && line.column == 0 && !line.is_comment() && below.trim().is_empty())
    }

    fn misplaced_item(&self, line: &Line) -> Diagnostic {
        let message =
            format!("this list item does not fit under {}", subject(self.draft, self.item));
        Diagnostic::new(line.content, message).help(
            "Write each item as `- item`, all equally indented below a key with no other value.",
        )
    }
}

/// Whether the name of a field at the start of `line` may be an ordinary word of a sentence.
fn may_be_a_word(field: &Field, above: &Line, line: &Line) -> bool {
    let goes_on = !slips::ends_sentence(above.text.trim_end());
    let names_a_tool = line
        .text
        .split_whitespace()
        .nth(1)
        .is_some_and(|word| word.starts_with(char::is_uppercase));
    !field.is_compound()
        && is_sentence(line.text, 4)
        && (!field.affects_permissions() || (goes_on && !names_a_tool))
}

/// How certain it is that `line` is prose: `Certain` for a sentence, `Guessed` for other words. A
/// single word usually gives `None`, because it is probably a half-typed key.
fn reading_of_words(above: &Line, line: &Line) -> Option<Reading> {
    let text = line.text.trim_end();
    let is_lone_word =
        text.is_ascii() && text.starts_with(char::is_alphanumeric) && !text.contains([' ', '/']);
    let is_unlike_a_key = slips::ends_sentence(text) || text.starts_with(char::is_uppercase);
    let may_end_the_text = is_unlike_a_key && !slips::ends_sentence(above.text.trim_end());
    if is_sentence(text, 3) {
        Some(Reading::Certain)
    } else if text.contains(char::is_alphanumeric) && (!is_lone_word || may_end_the_text) {
        Some(Reading::Guessed)
    } else {
        None
    }
}

/// Whether `text` has at least `fewest_words` words and is not just a row of capitalised names. A
/// full stop at the end counts as one word.
fn is_sentence(text: &str, fewest_words: usize) -> bool {
    /// Used to estimate the words in Chinese, Japanese and Thai, which have no spaces between them.
    const LETTERS_PER_WORD: usize = 2;
    let is_caseless = |c: &char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    let caseless_words = text.chars().filter(is_caseless).count() / LETTERS_PER_WORD;
    let words =
        text.split_whitespace().count() + usize::from(slips::ends_sentence(text.trim_end()));
    let has_common_word =
        text.split_whitespace().skip(1).any(|word| word.starts_with(char::is_lowercase));
    caseless_words >= fewest_words || (words >= fewest_words && has_common_word)
}

/// The field whose name starts the line. The name may be mistyped, incomplete, or written with
/// spaces between its words.
fn field_at_start<'a>(draft: &'a Draft, line: &Line) -> Option<&'a Field> {
    /// The most words that a field name has.
    const MOST_WORDS: usize = 3;
    let bare = line.text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let word = bare.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next()?;
    let spaces = bare.match_indices(' ').map(|(at, _)| at).chain([bare.len()]);
    let phrases: Vec<&str> = spaces.take(MOST_WORDS).map(|end| &bare[..end]).collect();
    let is_named = |field: &&Field| {
        let is_half_typed =
            word.contains(|c: char| !c.is_lowercase()) && field.name.starts_with(word);
        let runs_on = field.affects_permissions() && word.starts_with(&field.name);
        // Skip prose fields: many sentences start with "When to use" and do not mean `when_to_use`.
        let is_spaced = field.is_compound()
            && field.field_type != FieldType::Prose
            && phrases.iter().any(|it| field.is_near(it));
        (field.affects_permissions() || draft.field(&field.name).is_none())
            && (field.is_near(word) || is_half_typed || runs_on || is_spaced)
    };
    draft.kind.familiar().find(is_named)
}

/// The start of the line, if it looks like a key in a form that our parser does not support, such
/// as `&a owner: ` or `版本：`.
fn label_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    if line.text.starts_with(['&', '!', '[']) {
        return Some(line.text.split_once(": ")?.0);
    }
    let (label, _) = line.text.split_once([':', '：'])?;
    let is_short_word = label.chars().all(char::is_alphabetic) && label.chars().count() <= 6;
    if is_short_word && !label.is_ascii() { Some(label) } else { None }
}

/// The key, if YAML would read the line as `key: value`.
fn key_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    let key = field_name(line.text)?;
    let rest = line.text[key.len()..].strip_prefix(':')?;
    if rest.is_empty() || rest.starts_with(' ') { Some(key) } else { None }
}

fn is_bullet(line: &Line) -> bool {
    line.is_dash() || line.text.starts_with("* ")
}

/// The diagnostic for a line that should start with a key, but does not.
pub fn no_key(draft: &Draft, line: &Line) -> Diagnostic {
    let (message, help) = match field_at_start(draft, line).map(|field| &field.name) {
        Some(name) if line.text.starts_with(name) => {
            (format!("`{name}` has no colon after it"), format!("Write it as `{name}: value`."))
        }
        near => {
            let key = near.map_or("a key".to_owned(), |name| format!("a key such as `{name}:`"));
            let help = format!(
                "Give it {key}, indent it if it continues the text above, or start it with `# ` to make it a comment."
            );
            (format!("{} is not a `key: value` line", excerpt(line.text)), help)
        }
    };
    Diagnostic::new(line.content, message).help(help)
}

/// Fails if the unquoted text at `span` contains a comment, in YAML's syntax or another language's.
/// The repair would make that comment part of the value.
pub fn has_no_comment(draft: &Draft, item: &Item, span: Span) -> Result<(), Diagnostic> {
    let source = draft.slice(span);
    if ['"', '\''].iter().any(|&quote| source.starts_with(quote) && source.ends_with(quote)) {
        return Ok(());
    }
    for line in lines(&draft.text, span).filter(|line| !draft.dialogue.contains(line.start())) {
        let is_foreign = line.start() > span.start && slips::starts_comment(line.text);
        if let Some(at) = if is_foreign { Some(0) } else { real_comment(line.text) } {
            let comment = Span::new(line.content.start + at, line.content.end);
            return Err(inner_comment(draft, item, comment));
        }
    }
    Ok(())
}

fn inner_comment(draft: &Draft, item: &Item, span: Span) -> Diagnostic {
    let message = format!("there is a comment inside the value of {}", subject(draft, item));
    Diagnostic::new(span, message).help(
        "Move it above the key, starting with `# `. If it is text, put the value in a `|-` block.",
    )
}
