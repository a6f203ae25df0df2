//! From a sitemap's bytes to the addresses that it holds, as they are written.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use robotgate_core::PreparedUrl;
use robotgate_core::matching::{GZIP_MAGIC, compression};

use super::error::{Fault, SIZE_LIMIT, abridged};
use super::xml::{Item, Xml};

pub(super) type Source<'a> = Box<dyn Read + Send + 'a>;
type Text<'a> = BufReader<Source<'a>>;

pub(super) enum Format<'a> {
    Xml(Xml<Text<'a>>),
    List { text: Text<'a>, has_begun: bool },
}

impl<'a> Format<'a> {
    /// Tells the format from the bytes, since names and media types are often wrong.
    pub(super) fn open(source: Source<'a>) -> Result<Self, Fault> {
        let (mut start, mut source) = peek(source)?;
        if start.starts_with(GZIP_MAGIC) {
            (start, source) = peek(Box::new(Gunzip(Some(GzDecoder::new(BufReader::new(source))))))?;
        }
        if let Some(name) = compression(&start) {
            return Err(Fault::Other(format!("{name} data")));
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
        let mut text: Text<'a> = BufReader::with_capacity(1 << 16, Box::new(decoder.build(source)));
        loop {
            let chunk = text.fill_buf()?;
            match (chunk.len(), chunk.trim_ascii_start().first()) {
                (0, _) => return Err(Fault::Other("an empty file".into())),
                (length, None) => text.consume(length),
                (_, Some(b'<')) => return Ok(Self::Xml(Xml::new(text))),
                (_, Some(_)) => return Ok(Self::List { text, has_begun: false }),
            }
        }
    }

    /// Reads the next entry into `item`, and says whether there was one.
    pub(super) fn read(&mut self, item: &mut Item) -> Result<bool, Fault> {
        item.address.clear();
        item.lastmod.clear();
        match self {
            Self::Xml(xml) => xml.read(item),
            Self::List { text, has_begun } => read_listed(text, has_begun, item),
        }
    }
}

/// The first bytes of `source`, and all of it up to the size limit.
fn peek(mut source: Source<'_>) -> io::Result<(Vec<u8>, Source<'_>)> {
    let mut start = Vec::new();
    source.by_ref().take(8).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Limited(Cursor::new(start).chain(source).take(SIZE_LIMIT as u64)))))
}

/// Fails where a `Take` would seem to end.
struct Limited<R>(io::Take<R>);

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.limit() == 0 && self.0.get_mut().read(&mut [0])? > 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.read(buffer)
    }
}

/// Reads every member. `MultiGzDecoder` would fail on the newline that scripts print after the last.
struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let has_next = member.get_mut().fill_buf()?.first() == GZIP_MAGIC.first();
            self.0 = self.0.take().filter(|_| has_next).map(|it| GzDecoder::new(it.into_inner()));
        }
        Ok(0)
    }
}

/// Reads the next line of a text sitemap. One that is no URL leaves `address` empty.
fn read_listed(text: &mut Text<'_>, has_begun: &mut bool, item: &mut Item) -> Result<bool, Fault> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() || line.starts_with(b"#") {
        if !read_line(text, &mut line)? {
            return Ok(false);
        }
    }
    let line = String::from_utf8_lossy(line.trim_ascii());
    let is_whole =
        line.split_once("://").is_some_and(|it| it.0.bytes().all(|b| b.is_ascii_alphabetic()));
    // After a space, a date is surely the page's. After a comma, it could also be part of the URL.
    let dated =
        line.match_indices([' ', '\t', ',', ';']).find(|(at, _)| starts_date(&line[at + 1..]));
    let (address, date) = line.split_at(dated.map_or(line.len(), |(at, _)| at));
    let address = address.trim_end();
    let is_clear = !date.starts_with([',', ';']) && !address.ends_with([',', ';']);
    if (is_whole || line.starts_with('/')) && is_clear && !address.contains('\t') {
        item.address.push_str(address);
        item.lastmod.extend(date.split_whitespace().next());
    } else if !*has_begun {
        return Err(Fault::Other(format!("text that starts with {:?}", abridged(&line))));
    }
    *has_begun = true;
    Ok(true)
}

/// Reads up to CR or LF, and keeps little more than the longest URL.
fn read_line(text: &mut Text<'_>, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    loop {
        let chunk = text.fill_buf()?;
        let (length, end) = (chunk.len(), memchr::memchr2(b'\n', b'\r', chunk));
        if line.len() <= PreparedUrl::MAX_LEN {
            line.extend_from_slice(&chunk[..end.unwrap_or(length)]);
        }
        text.consume(end.map_or(length, |end| end + 1));
        if end.is_some() || length == 0 {
            return Ok(length > 0 || !line.is_empty());
        }
    }
}

fn starts_date(text: &str) -> bool {
    let start = text.trim_start_matches('"').bytes().take(10);
    start.map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(*b"0000-00-00")
}
