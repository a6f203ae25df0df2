//! Pages as they are served and saved. A form that is not understood is an error, since it would
//! read as a page with no tags.

use std::borrow::Cow;
use std::{error, fmt};

use memchr::memmem;

use super::page::Page;
use crate::coding::{self, Decoded, End, Undecodable};
use crate::text;

type Header<'a> = (Cow<'a, str>, &'a [u8]);

impl Page {
    /// How many bytes of a page [`read`](Self::read) and [`from_response`](Self::from_response) use.
    pub const SIZE_LIMIT: usize = 16 << 20;

    /// Reads a saved page: HTML, or a whole response as `curl -i` saves it, plain or gzipped.
    ///
    /// # Errors
    /// If the file is in another form, such as PDF or MHTML, or holds a response that failed.
    pub fn read(file: &[u8]) -> Result<Self, PageError> {
        let file = decode(file, [])?;
        let text = text::decode(&file.bytes);
        let mut body = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text);
        // Redirects and `100 Continue` leave a head each, and the last is the page's.
        let (mut status, mut headers) = (200, Vec::new());
        while let Some(head) = take_head(&mut body) {
            (status, headers) = head;
        }
        if !(200..300).contains(&status) {
            return Err(PageError(Why::Status(status)));
        }
        let is_cut = file.end == End::AtLimit || file.bytes.len() > Self::SIZE_LIMIT;
        let labels = headers.iter().filter(|it| it.0.eq_ignore_ascii_case("content-encoding"));
        let page = Self::from_coded(&headers, body, labels.map(|it| it.1))?;
        Ok(if is_cut { page.truncated() } else { page })
    }

    /// Reads all the headers of a response, and its body if that is HTML.
    ///
    /// # Errors
    /// If the body should be HTML, but is in another form or still compressed.
    pub fn from_response<N: AsRef<str>, V: AsRef<[u8]>>(
        headers: impl IntoIterator<Item = (N, V)>,
        body: &[u8],
    ) -> Result<Self, PageError> {
        Self::from_coded(&headers.into_iter().collect::<Vec<_>>(), body, [])
    }

    fn from_coded<'l, N: AsRef<str>, V: AsRef<[u8]>>(
        headers: &[(N, V)],
        body: &[u8],
        labels: impl IntoIterator<Item = &'l [u8]>,
    ) -> Result<Self, PageError> {
        let kind = headers.iter().find(|it| it.0.as_ref().eq_ignore_ascii_case("content-type"));
        let kind = kind.map(|it| it.1.as_ref().trim_ascii().to_ascii_lowercase());
        let mut page = Self::default();
        if kind.is_none_or(|kind| kind.is_empty() || memmem::find(&kind, b"html").is_some()) {
            let body = decode(body, labels)?;
            let html = text::decode(&body.bytes);
            if let Some(form) = other_form(&html) {
                return Err(PageError(Why::Form(form)));
            }
            page = Self::parse(html);
            if body.end == End::AtLimit {
                page = page.truncated();
            }
        }
        let add = |page: Self, (name, value): &(N, V)| page.with_named_header(name.as_ref(), value);
        Ok(headers.iter().fold(page, add))
    }
}

fn decode<'a, 'l>(
    body: &'a [u8],
    labels: impl IntoIterator<Item = &'l [u8]>,
) -> Result<Decoded<'a>, PageError> {
    let body = coding::decode_text(body, labels, Page::SIZE_LIMIT)?;
    if body.end == End::Cut { Err(PageError(Why::BrokeOff)) } else { Ok(body) }
}

/// Takes a status line and its headers from the start of `text`. Tools indent them, and write
/// `HTTP/2` in the same form, which a strict parser would refuse.
fn take_head<'a>(text: &mut &'a [u8]) -> Option<(u16, Vec<Header<'a>>)> {
    let head = text.trim_ascii_start().strip_prefix(b"HTTP/")?;
    let mut lines = head.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next()?;
    let status = str::from_utf8(first.split(u8::is_ascii_whitespace).nth(1)?).ok()?.parse().ok()?;
    let (mut headers, mut length) = (Vec::new(), first.len());
    for line in lines.take_while(|line| !line.trim_ascii_start().starts_with(b"HTTP/")) {
        length += line.len();
        if line.trim_ascii().is_empty() {
            break;
        }
        if let Some(colon) = memchr::memchr(b':', line) {
            headers.push((text::to_str(line[..colon].trim_ascii()), &line[colon + 1..]));
        }
    }
    *text = &head[length..];
    Some((status, headers))
}

/// The name of the form that `html` has, if a page's tags would be missed in it.
fn other_form(html: &[u8]) -> Option<&'static str> {
    const STARTS: [(&[u8], &str); 12] = [
        (b"%PDF-", "PDF"),
        (br"{\rtf", "rich text (RTF)"),
        (b"bplist00", "a Safari web archive"),
        (b"WARC/", "a WARC archive"),
        (b"From: ", "MHTML"),
        (b"MIME-Version:", "MHTML"),
        (b"{\"", "JSON, such as a HAR file"),
        (b"{\n", "JSON, such as a HAR file"),
        (b"{\r", "JSON, such as a HAR file"),
        (b"[{", "JSON"),
        (b"\"<", "a quoted string"),
        (b"* ", "a log of `curl -v`"),
    ];
    let start = html[..html.len().min(2048)].trim_ascii_start();
    let has = |part: &[u8]| memmem::find(start, part).is_some();
    if let Some((_, form)) = STARTS.iter().find(|(signature, _)| start.starts_with(signature)) {
        Some(form)
    } else if start.iter().take(64).any(|&byte| byte == 0) {
        Some("binary data, or UTF-16 with no byte order mark")
    } else if has(b"id=\"viewsource\"")
        || has(b"class=\"line-gutter-backdrop\"")
        || (has(b"Cocoa HTML Writer") && memmem::find(html, b"&lt;meta").is_some())
    {
        Some("a page that displays the source of another")
    } else {
        None
    }
}

/// Why bytes could not be read as a page. The message names their form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageError(Why);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Why {
    Form(&'static str),
    Status(u16),
    Coding(Undecodable),
    BrokeOff,
}

impl From<Undecodable> for PageError {
    fn from(error: Undecodable) -> Self {
        Self(Why::Coding(error))
    }
}

impl fmt::Display for PageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Why::Form(form) => write!(f, "it is {form}, not the page's own HTML"),
            Why::Status(status) => write!(f, "it is a response of HTTP {status}, not a page"),
            Why::Coding(error) => error.fmt(f),
            Why::BrokeOff => f.write_str("the compressed data broke off"),
        }
    }
}

impl error::Error for PageError {}
