//! Parses a Markdown body once for all checks. Spans are offsets into the whole file.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::syntax::{Span, limits};

#[derive(Default)]
pub struct Markdown<'a> {
    text: &'a str,
    /// The part of the file that was parsed.
    pub body: Span,
    pub headings: Vec<Heading>,
    pub code_blocks: Vec<CodeBlock>,
    pub links: Vec<Link>,
    pub inline_code: Vec<Link>,
    pub passages: Vec<Passage>,
}

pub struct Heading {
    pub text: String,
    pub span: Span,
    /// From this heading to the next heading of the same or a higher level.
    pub section: Span,
    level: usize,
}

pub struct CodeBlock {
    /// The language tag in lower case. Empty if the block has none.
    pub language: String,
    /// The code, without its fences and without the indentation of a surrounding list.
    pub code: String,
    pub span: Span,
}

/// A link's target, or the text of inline code.
pub struct Link {
    pub target: String,
    pub span: Span,
}

/// A paragraph, the text of a list item, or a table row.
pub struct Passage {
    pub span: Span,
    /// The innermost list item around the passage, or the passage itself if there is none.
    pub context: Span,
}

#[derive(Default)]
struct Reader<'a> {
    markdown: Markdown<'a>,
    items: Vec<Span>,
    /// The inline text read since the last block began or ended.
    run: Option<Span>,
    in_heading: bool,
    in_code: bool,
}

impl<'a> Markdown<'a> {
    pub fn read(text: &'a str, body: Span) -> Self {
        let body = Span::new(
            body.start,
            body.end.min(text.floor_char_boundary(body.start + limits::MARKDOWN_BYTES)),
        );
        let mut reader =
            Reader { markdown: Self { text, body, ..Self::default() }, ..Reader::default() };
        for (event, range) in
            Parser::new_ext(body.of(text), Options::ENABLE_TABLES).into_offset_iter()
        {
            reader.event(event, Span::new(body.start + range.start, body.start + range.end));
        }
        reader.markdown
    }

    /// The parts of the body that are outside code blocks.
    pub fn prose(&self) -> impl Iterator<Item = Span> {
        let starts = [self.body.start]
            .into_iter()
            .chain(self.code_blocks.iter().map(|block| block.span.end));
        let ends = self.code_blocks.iter().map(|block| block.span.start).chain([self.body.end]);
        starts.zip(ends).map(|(start, end)| Span::new(start, end))
    }

    pub fn slice(&self, span: Span) -> &'a str {
        span.of(self.text)
    }
}

/// Returns the links that start inside `span`. `links` must be sorted by position.
pub fn within(links: &[Link], span: Span) -> &[Link] {
    let from = links.partition_point(|link| link.span.start < span.start);
    &links[from..from + links[from..].partition_point(|link| link.span.start < span.end)]
}

impl Reader<'_> {
    fn event(&mut self, event: Event, span: Span) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.markdown.links.push(Link { target: dest_url.into_string(), span });
                self.inline("", span);
            }
            Event::Start(Tag::Emphasis | Tag::Strong) => self.inline("", span),
            Event::Start(Tag::TableCell)
            | Event::End(
                TagEnd::TableCell
                | TagEnd::Emphasis
                | TagEnd::Strong
                | TagEnd::Link
                | TagEnd::Image,
            ) => {}
            Event::Start(tag) => self.open(&tag, span),
            Event::End(tag) => {
                self.end_passage();
                (self.in_heading, self.in_code) = (false, false);
                self.items.pop_if(|_| tag == TagEnd::Item);
            }
            Event::Code(code) => {
                self.inline(&code, span);
                self.markdown.inline_code.push(Link { target: code.into_string(), span });
            }
            Event::Text(text) => self.inline(&text, span),
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag, span: Span) {
        self.end_passage();
        match tag {
            Tag::Item => self.items.push(span),
            Tag::Heading { level, .. } => self.heading(*level as usize, span),
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = kind { info.as_ref() } else { "" };
                let language =
                    info.split([' ', ',', '{']).next().unwrap_or_default().to_lowercase();
                self.markdown.code_blocks.push(CodeBlock { language, code: String::new(), span });
                self.in_code = true;
            }
            _ => {}
        }
    }

    fn heading(&mut self, level: usize, span: Span) {
        let end = self.markdown.body.end;
        for earlier in self.markdown.headings.iter_mut().rev() {
            if earlier.level >= level && earlier.section.end == end {
                earlier.section.end = span.start;
            }
            if earlier.level <= level {
                break;
            }
        }
        self.markdown.headings.push(Heading {
            text: String::new(),
            span,
            section: Span::new(span.start, end),
            level,
        });
        self.in_heading = true;
    }

    fn inline(&mut self, text: &str, span: Span) {
        if self.in_code {
            self.markdown
                .code_blocks
                .last_mut()
                .into_iter()
                .for_each(|block| block.code.push_str(text));
        } else if self.in_heading {
            self.markdown
                .headings
                .last_mut()
                .into_iter()
                .for_each(|heading| heading.text.push_str(text));
        } else {
            self.run =
                Some(self.run.map_or(span, |run| Span::new(run.start, run.end.max(span.end))));
        }
    }

    fn end_passage(&mut self) {
        if let Some(span) = self.run.take() {
            self.markdown
                .passages
                .push(Passage { span, context: self.items.last().copied().unwrap_or(span) });
        }
    }
}

/// Returns the file path in a link's target, or `None` for a URL or an anchor.
pub fn local_path(target: &str) -> Option<String> {
    let path = target.split('#').next()?.trim_start_matches("./");
    let has_scheme =
        path.split('/').next().is_some_and(|first| first.contains(':')) || path.starts_with("//");
    (!path.is_empty() && !has_scheme)
        .then(|| percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned())
}
