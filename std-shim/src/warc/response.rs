//! One archived HTTP response.

use std::borrow::Cow;

use httparse::Status;
use robotgate_core::fetch::Event;

use super::error::Fault;
use super::head::{self, Fields, assign};
use crate::coding::{self, End};

/// The most bytes kept of a body: four times what counts of a robots.txt file.
pub(crate) const BODY_LIMIT: usize = 2 * 1024 * 1024;

/// An HTTP response from an archive, with its body decoded.
#[derive(Clone, Debug, Eq, PartialEq, Hash)]
pub struct Response {
    pub(super) url: String,
    pub(super) date: String,
    pub(super) status: u16,
    /// Whether the status only stands in for one that was not recorded.
    lacks_status: bool,
    /// The status and the headers, which say whether this is the site's whole answer.
    pub(crate) event: Event,
    location: String,
    body: Vec<u8>,
    pub(super) is_truncated: bool,
}

impl Default for Response {
    fn default() -> Self {
        let (url, date, location, body) = Default::default();
        let (status, event) = (0, Event::http(0));
        Self { url, date, status, lacks_status: true, event, location, body, is_truncated: false }
    }
}

impl Response {
    /// The address that was requested. Bytes that are not UTF-8 are replaced.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// When it was captured, as the archive has it: `2025-12-04T21:22:35Z`.
    pub fn date(&self) -> Option<&str> {
        non_empty(&self.date)
    }

    /// The HTTP status code.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// The `Location` header, which may be relative.
    pub fn location(&self) -> Option<&str> {
        non_empty(&self.location)
    }

    /// The first 2 MiB of the body, with chunking and gzip, deflate or brotli coding undone.
    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// Whether the end of the body is missing: the crawler cut it, it broke off, or it is too long.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    pub(super) fn clear(&mut self) {
        self.url.clear();
        self.date.clear();
        self.location.clear();
        self.body.clear();
        self.is_truncated = false;
    }

    pub(super) fn set_status(&mut self, status: u16) {
        (self.status, self.event, self.lacks_status) = (status, Event::http(status), false);
    }

    /// Has it taken for a success, without saying that it was one.
    pub(super) fn set_no_status(&mut self) {
        (self.status, self.event, self.lacks_status) = (200, Event::http(200), true);
    }

    pub(crate) fn stated_status(&self) -> Option<u16> {
        (!self.lacks_status).then_some(self.status)
    }

    /// The response that a row of a table stands for.
    pub(crate) fn of_row(url: String, date: String, status: Option<u16>, body: &[u8]) -> Self {
        let (is_truncated, body) =
            (body.len() > BODY_LIMIT, body[..body.len().min(BODY_LIMIT)].into());
        let mut response = Self { url, date, body, is_truncated, ..Self::default() };
        match status {
            Some(status) => response.set_status(status),
            None => response.set_no_status(),
        }
        response
    }

    pub(super) fn is_http(&self) -> bool {
        self.url.get(..4).is_some_and(|scheme| scheme.eq_ignore_ascii_case("http"))
    }

    pub(super) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Reads the head of an HTTP message, and returns the rest.
    pub(super) fn read_head<'a>(&mut self, message: &'a [u8]) -> Result<Payload<'a>, Fault> {
        let (status, mut fields) = final_head(message).ok_or(Fault::NotHttp)?;
        self.set_status(status);
        let mut payload = Payload::default();
        for field in &mut fields {
            if let Some(value) = field.get("Content-Length") {
                payload.length = head::parse_number(value);
            } else if let Some(value) = field.get("Location").filter(|_| field.is_whole()) {
                assign(&mut self.location, value);
            } else if let Some(value) = field.get("Transfer-Encoding") {
                payload.transfer_codings.push(value);
            } else if let Some(value) = field.get("Content-Encoding") {
                payload.content_codings.push(value);
            }
            // Nearly all are 200, whose headers matter only for the codings that are undone here.
            if status != 200
                && let Some((name, value)) = field.split()
            {
                self.event = self.event.with_header(name, value);
            }
        }
        self.is_truncated |= fields.body().is_none();
        payload.bytes = fields.body().unwrap_or_default();
        Ok(payload)
    }

    /// Decodes the body. `is_sound` may vouch for it as stored, without its chunking, or decoded.
    pub(super) fn read_body(
        &mut self,
        payload: &Payload<'_>,
        is_sound: impl Fn(&[u8]) -> bool,
    ) -> Result<(), Fault> {
        let chunks = payload.is_chunked().then(|| unchunk(payload.bytes)).flatten();
        let coded = chunks.as_ref().map_or(payload.bytes, |(data, _)| data);
        let labels = payload.content_codings.iter().chain(&payload.transfer_codings).copied();
        let decoded = match coding::decode(coded, labels, true, BODY_LIMIT) {
            Ok(decoded) => decoded,
            Err(cause) if self.is_success() => return Err(Fault::Body(cause)),
            // An error page is not worth losing its status for.
            Err(_) => {
                self.is_truncated = true;
                return Ok(());
            }
        };
        let has_label = payload.is_chunked() || payload.is_compressed();
        let is_stored_decoded =
            has_label && chunks.is_none() && matches!(decoded.bytes, Cow::Borrowed(_));
        let broke_off = match chunks {
            Some((_, has_last_chunk)) => !has_last_chunk,
            // The length is that of the coded body. Without one, nothing may be all that is left.
            None if is_stored_decoded => coded.is_empty() && payload.length != Some(0),
            None => payload.length > Some(coded.len() as u64),
        };
        let has_body = !matches!(self.status, 204 | 304);
        self.is_truncated |= has_body && (broke_off || decoded.end >= End::Cut);

        let can_be_checked = has_body && !self.is_truncated && !is_stored_decoded;
        if can_be_checked && ![payload.bytes, coded, &decoded.bytes].into_iter().any(is_sound) {
            return Err(Fault::WrongDigest);
        }
        self.body.extend_from_slice(&decoded.bytes);
        Ok(())
    }
}

/// A body as it was stored, and what the head says about it.
#[derive(Default)]
pub(super) struct Payload<'a> {
    bytes: &'a [u8],
    length: Option<u64>,
    content_codings: Vec<&'a [u8]>,
    transfer_codings: Vec<&'a [u8]>,
}

impl Payload<'_> {
    fn is_chunked(&self) -> bool {
        let mut words = self.transfer_codings.iter().flat_map(|it| it.split(|&byte| byte == b','));
        words.any(|word| word.trim_ascii().eq_ignore_ascii_case(b"chunked"))
    }

    fn is_compressed(&self) -> bool {
        self.content_codings.iter().any(|value| coding::names_compression(value))
    }
}

/// The data of the chunks, and whether the last is among them. `None` if there are no chunks.
fn unchunk(bytes: &[u8]) -> Option<(Vec<u8>, bool)> {
    let (mut rest, mut data) = (bytes, Vec::new());
    while rest.first().is_some_and(u8::is_ascii_hexdigit)
        && let Ok(Status::Complete((start, size))) = httparse::parse_chunk_size(rest)
    {
        if size == 0 {
            return Some((data, true));
        }
        let chunk = &rest[start..];
        let size = usize::try_from(size).map_or(chunk.len(), |size| size.min(chunk.len()));
        data.extend_from_slice(&chunk[..size]);
        rest = chunk[size..].strip_prefix(b"\r\n").unwrap_or_default();
    }
    let is_cut_in_first_size = bytes.trim_ascii_end().iter().all(u8::is_ascii_hexdigit);
    (rest.len() < bytes.len() || (is_cut_in_first_size && !bytes.trim_ascii().is_empty()))
        .then_some((data, false))
}

/// The status and fields of the final response, after any interim ones.
fn final_head(mut message: &[u8]) -> Option<(u16, Fields<'_>)> {
    let mut status = parse_status(message)?;
    while status < 200 {
        let mut interim = Fields::of(message);
        interim.by_ref().for_each(drop);
        let next = interim.body().and_then(|next| Some((parse_status(next)?, next)));
        let Some(next) = next else { break };
        (status, message) = next;
    }
    Some((status, Fields::of(message)))
}

fn parse_status(message: &[u8]) -> Option<u16> {
    let (_, rest) = message.split_at_checked(5).filter(|it| it.0.eq_ignore_ascii_case(b"HTTP/"))?;
    let mut words = rest.split(u8::is_ascii_whitespace).skip(1);
    head::parse_number(words.find(|word| !word.is_empty())?)
        .filter(|code| (100..1000).contains(code))
}

fn non_empty(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}
