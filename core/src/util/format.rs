//! Tells text from other bytes, and names the other bytes where their start allows.

use super::bytes::after;

/// How every gzip member starts: the signature, then the method "deflate".
pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";

/// How a zstd frame starts.
pub const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// How the file of a compiled filter starts.
pub const COMPILED_MAGIC: &[u8] = b"robotgate\0filter";

const COMPRESSIONS: &[(&[u8], &str)] = &[
    (GZIP_MAGIC, "gzip"),
    (ZSTD_MAGIC, "zstd"),
    (b"BZh", "bzip2"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x04\x22\x4d\x18", "lz4"),
    (b"\x1f\x9d", "LZW"),
    (b"PK\x03\x04", "zip"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"Rar!\x1a\x07", "rar"),
];

/// Each with the offset of its signature. Many hold robots.txt text that is not one site's.
const CONTAINERS: &[(usize, &[u8], &str)] = &[
    (0, b"WARC/", "WARC"),
    (0, b"filedesc://", "ARC"),
    (257, b"ustar\0", "tar"),
    (257, b"ustar  \0", "tar"),
    (0, b"%PDF-", "PDF"),
    (0, b"PAR1\x15", "Parquet"),
    (0, b"SQLite format 3\0", "SQLite"),
    (0, COMPILED_MAGIC, "compiled filter"),
];

/// The name of the compressed form that `bytes` start like. Six bytes are enough to tell.
pub fn compression(bytes: &[u8]) -> Option<&'static str> {
    COMPRESSIONS.iter().find(|(magic, _)| bytes.starts_with(magic)).map(|&(_, name)| name)
}

/// The name of the compressed form, archive or database that `bytes` start like.
pub fn format_name(bytes: &[u8]) -> Option<&'static str> {
    let container = CONTAINERS.iter().find(|&&(at, magic, _)| after(bytes, at).starts_with(magic));
    container.map(|&(.., name)| name).or_else(|| compression(bytes))
}

/// Whether no text holds this byte. A tenth of compressed bytes are such.
pub const fn is_binary(byte: u8) -> bool {
    matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f)
}
