//! Reads YAML values. This is the only module that uses yaml-rust2.
//!
//! That crate's own loader expands aliases and has no recursion limit, so this module builds the
//! values from parser events instead.

use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use super::limits;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    /// A scalar that every parser reads as a string.
    Text(String),
    /// The source text of a plain scalar that some parser reads as null, a boolean, a number or a
    /// date.
    Typed(String),
    List(Vec<Value>),
    /// The entries in source order, including duplicate keys.
    Map(Vec<(Value, Value)>),
    Alias(usize),
    Decorated {
        anchor: usize,
        tag: Option<String>,
        value: Box<Value>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    /// The line number in the text that was read, starting at 1.
    pub line: usize,
    pub message: String,
}

impl Value {
    /// The value without its anchor and tag.
    pub fn bare(&self) -> &Value {
        match self {
            Self::Decorated { value, .. } => value,
            value => value,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self.bare() {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the text of any scalar, including numbers and booleans.
    pub fn scalar(&self) -> Option<&str> {
        match self.bare() {
            Self::Text(text) | Self::Typed(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.bare(), Self::List(_) | Self::Map(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.bare(), Self::Typed(text) if NULLS.contains(&text.as_str()))
    }

    /// Whether the value is null, or a string with only whitespace.
    pub fn is_blank(&self) -> bool {
        self.is_null() || self.text().is_some_and(|text| text.trim().is_empty())
    }

    pub fn entries(&self) -> &[(Value, Value)] {
        match self.bare() {
            Self::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries().iter().find(|(found, _)| found.scalar() == Some(key)).map(|(_, value)| value)
    }

    /// The value that these indices lead to.
    pub fn at(&self, path: &[usize]) -> Option<&Value> {
        path.iter().try_fold(self, |value, &index| match value.bare() {
            Self::List(items) => items.get(index),
            Self::Map(entries) => entries.get(index).map(|(_, value)| value),
            _ => None,
        })
    }

    pub fn has_anchors(&self) -> bool {
        match self {
            Self::Text(_) | Self::Typed(_) => false,
            Self::List(items) => items.iter().any(Self::has_anchors),
            Self::Map(entries) => {
                entries.iter().any(|(key, value)| key.has_anchors() || value.has_anchors())
            }
            Self::Alias(_) => true,
            Self::Decorated { anchor, value, .. } => *anchor != 0 || value.has_anchors(),
        }
    }
}

/// Reads one YAML document. An empty document gives an empty map.
pub fn read(text: &str) -> Result<Value, Error> {
    // yaml-rust2 would treat a NUL as the end of the input, without an error.
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        return Err(Error {
            line: text[..at].matches('\n').count() + 1,
            message: "NUL character".into(),
        });
    }
    // If the input ends with a `|` block that has no text, yaml-rust2 reads `"\n"` but PyYAML reads
    // `""`. Appending a comment line makes yaml-rust2 read `""` too.
    let closed = [text, if text.ends_with('\n') { "#" } else { "" }].concat();
    let mut reader = Reader(Parser::new_from_str(&closed));
    let mut document = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(document.unwrap_or(Value::Map(Vec::new()))),
            (Event::StreamStart | Event::DocumentStart | Event::DocumentEnd, _) => {}
            (_, mark) if document.is_some() => return Err(error(mark, "a second document starts")),
            (event, mark) => document = Some(reader.value(event, mark, 0)?),
        }
    }
}

fn error(mark: Marker, message: &str) -> Error {
    Error { line: mark.line(), message: message.to_owned() }
}

struct Reader<'a>(Parser<std::str::Chars<'a>>);

impl Reader<'_> {
    fn next(&mut self) -> Result<(Event, Marker), Error> {
        self.0.next_token().map_err(|scan| error(*scan.marker(), scan.info()))
    }

    fn value(&mut self, event: Event, mark: Marker, depth: usize) -> Result<Value, Error> {
        let (value, anchor, tag) = match event {
            Event::Scalar(text, TScalarStyle::Plain, anchor, tag) if is_typed(&text) => {
                (Value::Typed(text), anchor, tag)
            }
            Event::Scalar(text, _, anchor, tag) => (Value::Text(text), anchor, tag),
            Event::Alias(anchor) => (Value::Alias(anchor), 0, None),
            _ if depth >= limits::DEPTH => return Err(error(mark, "nested too deeply")),
            Event::SequenceStart(anchor, tag) => (Value::List(self.items(depth)?), anchor, tag),
            Event::MappingStart(anchor, tag) => (Value::Map(self.entries(depth)?), anchor, tag),
            _ => return Err(error(mark, "a value is missing")),
        };
        let tag = tag.map(|Tag { handle, suffix }| handle + &suffix);
        let is_bare = anchor == 0 && tag.is_none();
        Ok(if is_bare { value } else { Value::Decorated { anchor, tag, value: Box::new(value) } })
    }

    /// The next value in a collection at `depth`, or `None` at its end.
    fn child(&mut self, depth: usize) -> Result<Option<Value>, Error> {
        match self.next()? {
            (Event::SequenceEnd | Event::MappingEnd, _) => Ok(None),
            (event, mark) => self.value(event, mark, depth + 1).map(Some),
        }
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>, Error> {
        std::iter::from_fn(|| self.child(depth).transpose()).collect()
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<(Value, Value)>, Error> {
        let mut entries = Vec::new();
        while let Some(key) = self.child(depth)? {
            let (event, mark) = self.next()?;
            entries.push((key, self.value(event, mark, depth + 1)?));
        }
        Ok(entries)
    }
}

const NULLS: [&str; 5] = ["", "~", "null", "Null", "NULL"];

/// Whether YAML 1.1 or 1.2 reads this plain scalar as anything but a string.
pub fn is_typed(plain: &str) -> bool {
    const WORDS: [&str; 12] =
        ["", "~", "null", "true", "false", "yes", "no", "on", "off", "=", "<<", ".nan"];
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(plain);
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(plain))
        || unsigned.eq_ignore_ascii_case(".inf")
        || (unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && (is_number(unsigned) || is_date(plain)))
}

fn is_number(unsigned: &str) -> bool {
    let only =
        |text: &str, extra: &str| text.chars().all(|c| c.is_ascii_digit() || extra.contains(c));
    if let Some(digits) = ["0x", "0o", "0b"].iter().find_map(|base| unsigned.strip_prefix(base)) {
        return !digits.is_empty() && only(digits, "abcdefABCDEF_");
    }
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // YAML 1.1 allows colons in base-60 numbers, such as `12:30`.
    mantissa != "."
        && only(whole, "_:")
        && only(fraction, "_")
        && !exponent.is_empty()
        && only(exponent, "")
}

pub fn is_date(plain: &str) -> bool {
    let (date, time) = plain.split_once(['T', 't', ' ']).unwrap_or((plain, ""));
    let widths: Vec<usize> = date.split('-').map(str::len).collect();
    matches!(widths[..], [4, 1 | 2, 1 | 2])
        && date.chars().all(|c| c.is_ascii_digit() || c == '-')
        && time.chars().all(|c| c.is_ascii_digit() || ":.+- Z".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_scalars_cover_both_yaml_versions() {
        for plain in [
            "yes",
            "Off",
            "Null",
            "=",
            "<<",
            "12:30",
            "1_000",
            "1.10",
            "1e3",
            "0x1F",
            "-.inf",
            "2026-03-01",
            "2026-03-01 10:00:00",
        ] {
            assert!(is_typed(plain), "{plain}");
        }
        for plain in
            ["1.0.0", "3d", "e3", "2026 plans", ".", "-v", "yes please", "2026-03-01 review"]
        {
            assert!(!is_typed(plain), "{plain}");
        }
    }

    #[test]
    fn aliases_are_not_expanded() {
        let read = read("a: &a [x]\nb: [*a, *a]\n").unwrap();
        assert_eq!(read.get("b"), Some(&Value::List(vec![Value::Alias(1), Value::Alias(1)])));
    }

    #[test]
    fn the_last_block_scalar_reads_like_any_other() {
        for (source, text) in [("|", ""), (">+", ""), ("|+\n", "\n"), ("|\n  x\n", "x\n")] {
            for below in ["", "b: 1\n"] {
                let values = read(&format!("a: {source}\n{below}")).unwrap();
                assert_eq!(values.get("a").and_then(Value::text), Some(text), "{source}");
            }
        }
    }

    #[test]
    fn depth_and_nul_are_errors() {
        assert!(read(&format!("a: {}{}", "[".repeat(64), "]".repeat(64))).is_err());
        assert!(read(&format!("a: {}{}", "[".repeat(63), "]".repeat(63))).is_ok());
        assert_eq!(read("a: 1\nb: \0\n").unwrap_err().line, 2);
    }
}
