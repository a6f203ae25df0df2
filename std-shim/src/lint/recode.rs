//! Mends a file's encoding, which no edit to its lines can.

use std::str::Utf8Chunk;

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
    // Crawlers skip what is left of a damaged mark, which as `%EF` would spoil the first line.
    let is_stray =
        |it: &Utf8Chunk<'_>| it.valid().is_empty() && matches!(it.invalid(), [0xEF] | [0xEF, 0xBB]);
    let stray = file.utf8_chunks().next().filter(is_stray).map_or(0, |it| it.invalid().len());
    let marked = [mark, &file[stray..]].concat();
    let decoded = text::decode(&marked);
    let text = text::to_str(&decoded);
    text.strip_prefix('\u{FEFF}').unwrap_or(&text).into()
}
