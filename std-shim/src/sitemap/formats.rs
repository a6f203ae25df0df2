//! From a sitemap's bytes to the addresses that it holds, as they are written.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use robotgate_core::PreparedUrl;
use robotgate_core::matching::{GZIP_MAGIC, compression};

use super::error::Fault;
use super::error::SIZE_LIMIT;

/// How deep elements may nest. The parser keeps the name of each that is open.
const MAX_DEPTH: usize = 64;

pub(super) type Source<'a> = Box<dyn Read + Send + 'a>;
type Text<'a> = BufReader<Source<'a>>;

/// One entry, as it is written.
#[derive(Default)]
pub(super) struct Item {
    pub(super) address: String,
    pub(super) lastmod: String,
    pub(super) is_sitemap: bool,
}

pub(super) enum Format<'a> {
    Xml(Xml<'a>),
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
            Self::List { text, has_begun } => read_listed(text, has_begun, &mut item.address),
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
fn read_listed(
    text: &mut Text<'_>,
    has_begun: &mut bool,
    address: &mut String,
) -> Result<bool, Fault> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() || line.starts_with(b"#") {
        if !read_line(text, &mut line)? {
            return Ok(false);
        }
    }
    let line = String::from_utf8_lossy(line.trim_ascii());
    let is_whole =
        line.split_once("://").is_some_and(|it| it.0.bytes().all(|b| b.is_ascii_alphabetic()));
    if (is_whole || line.starts_with('/')) && !line.contains('\t') {
        address.push_str(&line);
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

fn abridged(text: &str) -> String {
    text.chars().take(40).collect()
}

/// A URL set, an index or a feed. Namespaces are not checked, since many sitemaps misspell them.
pub(super) struct Xml<'a> {
    parser: quick_xml::Reader<Text<'a>>,
    buffer: Vec<u8>,
    place: Place,
}

/// Where in the document the parser is.
#[derive(Default)]
struct Place {
    depth: usize,
    has_root: bool,
    /// The depth of the open entry, and its prefix. Children with another prefix are extensions.
    entry: Option<(usize, String)>,
    /// Which part of the entry the text belongs to.
    field: Option<Field>,
}

#[derive(Clone, Copy)]
enum Field {
    Address,
    Lastmod,
}

impl<'a> Xml<'a> {
    fn new(text: Text<'a>) -> Self {
        let mut parser = quick_xml::Reader::from_reader(text);
        parser.config_mut().expand_empty_elements = true;
        // Many generators forget to escape the `&` in a query.
        parser.config_mut().allow_dangling_amp = true;
        Self { parser, buffer: Vec::new(), place: Place::default() }
    }

    fn read(&mut self, item: &mut Item) -> Result<bool, Fault> {
        let Self { parser, buffer, place } = self;
        loop {
            buffer.clear();
            let event = parser.read_event_into(buffer).map_err(|error| match error {
                quick_xml::Error::Io(error) => Fault::from(&*error),
                error => Fault::Xml(
                    parser.error_position(),
                    error.to_string().chars().take(200).collect(),
                ),
            })?;
            match event {
                Event::Start(_) if place.depth == MAX_DEPTH => {
                    return Err(Fault::Xml(parser.buffer_position(), "it nests too deeply".into()));
                }
                Event::Start(tag) => place.start(&tag, item)?,
                Event::End(_) => {
                    place.depth = place.depth.saturating_sub(1);
                    place.field = None;
                    if place.entry.take_if(|(depth, _)| *depth > place.depth).is_some() {
                        return Ok(true);
                    }
                }
                Event::Text(text) => place.push(&text, item),
                Event::CData(text) => place.push(&text, item),
                Event::GeneralRef(name) => {
                    match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                        (Ok(Some(c)), _) => place.push(c.encode_utf8(&mut [0; 4]), item),
                        (_, Some(text)) => place.push(text, item),
                        _ => place.push(&format!("&{};", &*name), item),
                    }
                }
                Event::DocType(text) if text.contains("<!ENTITY") => return Err(Fault::Entities),
                Event::DocType(text)
                    if text.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("html")) =>
                {
                    return Err(Fault::Other("HTML".into()));
                }
                Event::Eof if place.depth > 0 || !place.has_root => return Err(Fault::BrokeOff),
                Event::Eof => return Ok(false),
                _ => {}
            }
        }
    }
}

impl Place {
    fn start(&mut self, tag: &BytesStart<'_>, item: &mut Item) -> Result<(), Fault> {
        let name = tag.name().into_inner();
        let (prefix, name) = name.split_once(':').unwrap_or(("", name));
        self.depth += 1;
        self.field = None;
        match (&self.entry, name) {
            (None, "urlset" | "sitemapindex" | "rss" | "RDF" | "feed") => self.has_root = true,
            (None, _) if !self.has_root && name.eq_ignore_ascii_case("html") => {
                return Err(Fault::Other("HTML".into()));
            }
            (None, _) if !self.has_root => {
                return Err(Fault::Other(format!(
                    "HTML or XML that starts with <{}>",
                    abridged(name)
                )));
            }
            // A channel's image has a `<url>` too, but deeper.
            (None, "url") if self.depth > 2 => {}
            (None, "url" | "sitemap" | "item" | "entry") => {
                item.is_sitemap = name == "sitemap";
                self.entry = Some((self.depth, prefix.to_owned()));
            }
            // An address outside any entry is counted as unusable, rather than lost.
            (None, _) if name.eq_ignore_ascii_case("loc") => {
                self.entry = Some((self.depth, String::new()));
            }
            (Some((depth, own)), _) if self.depth != depth + 1 || prefix != own => {}
            (Some(_), "loc" | "link") if item.address.is_empty() => {
                let attribute = |name| {
                    let value = tag
                        .try_get_attribute(name)
                        .ok()??
                        .normalized_value(XmlVersion::Explicit1_0);
                    value.ok()
                };
                match attribute("href") {
                    None => self.field = Some(Field::Address),
                    Some(href) if attribute("rel").is_none_or(|it| it == "alternate") => {
                        item.address.push_str(&href);
                    }
                    Some(_) => {}
                }
            }
            (Some(_), "lastmod" | "pubDate" | "updated" | "modified")
                if item.lastmod.is_empty() =>
            {
                self.field = Some(Field::Lastmod);
            }
            _ => {}
        }
        Ok(())
    }

    fn push(&self, text: &str, item: &mut Item) {
        match self.field {
            Some(Field::Address) => item.address.push_str(text),
            Some(Field::Lastmod) => item.lastmod.push_str(text),
            None => {}
        }
    }
}
