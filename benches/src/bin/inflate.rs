//! Only inflates the members of gzip files, with libdeflate: the least that a scan can cost.

use std::{env, fs};

use anyhow::{Context, Result};
use memchr::memmem;

fn main() -> Result<()> {
    let (mut inflater, mut text, mut total) =
        (libdeflater::Decompressor::new(), vec![0; 8 << 20], 0);
    for path in env::args().skip(1) {
        let file = fs::read(&path).with_context(|| format!("cannot read {path}"))?;
        // The few that only look like a member's start fail at once.
        for start in memmem::find_iter(&file, b"\x1f\x8b\x08") {
            total += inflater.gzip_decompress(&file[start..], &mut text).unwrap_or(0);
        }
    }
    println!("{total} bytes");
    Ok(())
}
