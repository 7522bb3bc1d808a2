//! Decodes a file's bytes into text.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use crate::catalog::RuleId;
use crate::engine::Encoding;
use crate::rules::Diagnostic;
use crate::syntax::Span;

pub struct Decoded<'a> {
    /// The text keeps its byte order mark. The `strip-prefix` pass then removes it, which makes a
    /// UTF-16 file get rewritten as UTF-8.
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
}

pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let (text, has_errors) = encoding.decode_without_bom_handling(bytes);
    // A NUL in the first two characters means UTF-32, or UTF-16 without a byte order mark. Neither
    // is supported, but both can decode without errors.
    let is_text = !has_errors && !text.chars().take(2).any(|c| c == '\0');
    let encoding = match is_text {
        true if encoding == UTF_8 => Encoding::Utf8,
        true => Encoding::Utf16,
        false => Encoding::Invalid(fault(bytes).into()),
    };
    Decoded { text, encoding }
}

fn fault(bytes: &[u8]) -> Diagnostic {
    let valid = encoding_rs::Encoding::utf8_valid_up_to(bytes);
    let found = match bytes.get(valid) {
        Some(byte) if !bytes.iter().take(8000).any(|&byte| byte == 0) => {
            let message =
                format!("the file is not UTF-8: byte 0x{byte:02X} is not a valid character");
            // If the file has valid non-ASCII UTF-8, do not advise opening it in another encoding,
            // which would garble those characters.
            let is_mostly_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
            let help = if is_mostly_utf8 {
                "The rest of the file is UTF-8. Delete this character and type it again."
            } else {
                "Open the file in its current encoding, often Windows-1252, and save it as UTF-8."
            };
            Diagnostic::new(Span::new(valid, valid + '\u{fffd}'.len_utf8()), message).help(help)
        }
        _ => {
            let message = "the file is binary, or UTF-16 without a byte order mark";
            let found =
                Diagnostic::new(Span::at(0), message).help("If it is text, save it as UTF-8.");
            // Even a loader that can decode the file will not find the opening `---`.
            Diagnostic { also: Some(RuleId::NoFrontmatter), ..found }
        }
    };
    found.of(RuleId::NotUtf8)
}
