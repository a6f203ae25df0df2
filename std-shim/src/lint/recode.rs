//! Mends a file's encoding, which no edit to its lines can.

use robotgate_core::Document;

use crate::text;

/// The whole of `file` as text to save in UTF-8. UTF-16 is converted even if it has no mark.
pub fn recode(file: &[u8]) -> String {
    let lacks_mark = Document::new(file).is_utf16() && file[..2].contains(&0);
    let mark: &[u8] = match file {
        _ if !lacks_mark => b"",
        [0, ..] => b"\xFE\xFF",
        _ => b"\xFF\xFE",
    };
    let marked = [mark, file].concat();
    let decoded = text::decode(&marked);
    let text = text::to_str(&decoded);
    text.strip_prefix('\u{FEFF}').unwrap_or(&text).into()
}
