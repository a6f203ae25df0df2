//! Reads text as people save it: perhaps compressed, and perhaps in UTF-16.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use flate2::bufread::MultiGzDecoder;
use robotgate_core::matching::format_name;

/// UTF-8, with no byte-order mark.
pub type Unpacked<R> = DecodeReaderBytes<Decompressed<R>, Vec<u8>>;

/// The bytes under any gzip or zstd.
#[expect(missing_debug_implementations, reason = "zstd's decoder has none")]
pub enum Decompressed<R> {
    Plain(BufReader<R>),
    Gzip(Box<MultiGzDecoder<BufReader<R>>>),
    Zstd(zstd::Decoder<'static, BufReader<R>>),
}

/// Undoes gzip or zstd, and converts UTF-16 that has its mark.
///
/// # Errors
/// If reading fails, or the file is in some other known format, which the message names.
pub fn unpack<R: Read>(source: R) -> io::Result<Unpacked<R>> {
    let mut source = BufReader::new(source);
    let refuse = |why: String| Err(io::Error::new(io::ErrorKind::InvalidData, why));
    let bytes = match format_name(source.fill_buf()?) {
        None => Decompressed::Plain(source),
        Some("gzip") => Decompressed::Gzip(Box::new(MultiGzDecoder::new(source))),
        Some("zstd") => Decompressed::Zstd(zstd::Decoder::with_buffer(source)?),
        Some("Parquet") => {
            return refuse("it is Parquet, which robotgate reads only in Python".into());
        }
        Some(name) => {
            return refuse(format!("it is in {name} format: save it as UTF-8 text or CSV"));
        }
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(source) => source.read(buffer),
            Self::Gzip(source) => source.read(buffer),
            Self::Zstd(source) => source.read(buffer),
        }
    }
}
