//! A record's header: what kind of record it is, where it ends, and what it refers to.

use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, HEXUPPER};
use sha1::{Digest, Sha1};
use sha2::Sha256;

use super::head::{self, Field, Fields, assign};
use super::response::Response;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) enum Kind {
    Response,
    /// A response whose payload was left out, because an earlier record holds it.
    Revisit,
    #[default]
    Other,
}

/// What is kept of a record. A field that the header lacks is empty.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub(super) kind: Kind,
    pub(crate) response: Response,
    pub(crate) id: String,
    pub(super) block_digest: String,
    pub(crate) payload_digest: String,
    /// The record that holds a revisit's payload.
    pub(crate) original_id: String,
    pub(crate) original_url: String,
    pub(crate) original_date: String,
    /// Whether a revisit was made because the server answered "not modified".
    pub(super) is_not_modified: bool,
    /// Whether it is a row of a table that lacks the body or the redirect which its status calls for.
    pub(crate) is_blank_row: bool,
}

/// The layout of a record, as far as its header gives it.
pub(super) struct Header {
    /// The bytes in the header itself.
    pub(super) size: usize,
    /// The bytes in the block after it.
    pub(super) length: Option<u64>,
    pub(super) kind: Option<Kind>,
}

/// Why a text does not start with a whole header.
pub(super) enum Unfinished {
    Cut,
    RunsIntoRecord,
}

impl Record {
    pub(crate) fn of_row(response: Response, is_blank_row: bool) -> Self {
        Self { kind: Kind::Response, response, is_blank_row, ..Self::default() }
    }

    pub(crate) fn is_revisit(&self) -> bool {
        self.kind == Kind::Revisit
    }

    /// Starts a new record, with the header that `text` starts with.
    pub(super) fn read_header(&mut self, text: &[u8]) -> Result<Header, Unfinished> {
        self.clear();
        let (mut length, mut kind) = (None, None);
        let mut fields = Fields::of(text);
        for field in &mut fields {
            if field.runs_into_record() {
                return Err(Unfinished::RunsIntoRecord);
            } else if let Some(value) = field.get("Content-Length") {
                length = head::parse_number(value);
            } else if let Some(value) = field.get("WARC-Type") {
                kind = Some(match value {
                    _ if value.eq_ignore_ascii_case(b"response") => Kind::Response,
                    _ if value.eq_ignore_ascii_case(b"revisit") => Kind::Revisit,
                    _ => Kind::Other,
                });
            } else if let Some(value) = field.get("WARC-Block-Digest") {
                assign(&mut self.block_digest, value);
            } else if kind != Some(Kind::Other) {
                self.read_field(&field, kind != Some(Kind::Response));
            }
        }
        let block = fields.body().ok_or(Unfinished::Cut)?;
        Ok(Header { size: text.len() - block.len(), length, kind })
    }

    fn clear(&mut self) {
        self.response.clear();
        self.id.clear();
        self.block_digest.clear();
        self.payload_digest.clear();
        self.original_id.clear();
        self.original_url.clear();
        self.original_date.clear();
        self.is_not_modified = false;
    }

    #[inline]
    fn read_field(&mut self, field: &Field<'_>, may_be_revisit: bool) {
        if let Some(value) = field.get("WARC-Target-URI") {
            assign(&mut self.response.url, without_brackets(value));
        } else if let Some(value) = field.get("WARC-Date") {
            assign(&mut self.response.date, value);
        } else if let Some(value) = field.get("WARC-Record-ID") {
            assign(&mut self.id, without_brackets(value));
        } else if let Some(value) = field.get("WARC-Payload-Digest") {
            assign(&mut self.payload_digest, value);
        } else if field.get("WARC-Truncated").or(field.get("WARC-Segment-Number")).is_some() {
            // Later segments may be in other files, so they are not joined to the first.
            self.response.is_truncated = true;
        } else if may_be_revisit {
            self.read_revisit_field(field);
        }
    }

    fn read_revisit_field(&mut self, field: &Field<'_>) {
        if let Some(value) = field.get("WARC-Refers-To") {
            assign(&mut self.original_id, without_brackets(value));
        } else if let Some(value) = field.get("WARC-Refers-To-Target-URI") {
            assign(&mut self.original_url, without_brackets(value));
        } else if let Some(value) = field.get("WARC-Refers-To-Date") {
            assign(&mut self.original_date, value);
        } else if let Some(value) = field.get("WARC-Profile") {
            self.is_not_modified = without_brackets(value).ends_with(b"/server-not-modified");
        }
    }
}

/// The grammar of WARC 1.0 asked for brackets around every URI by mistake, and wget followed it.
fn without_brackets(value: &[u8]) -> &[u8] {
    let ([b'<', uri @ .., b'>'] | uri) = value;
    uri
}

/// Whether `bytes` have `digest`, such as `sha1:3I42…`, or `None` if it is of no known form.
pub(super) fn has_digest(bytes: &[u8], digest: &str) -> Option<bool> {
    let (algorithm, written) = digest.split_once(':')?;
    let is = |names: [&str; 2]| names.iter().any(|name| algorithm.eq_ignore_ascii_case(name));
    let matches = |hash: &[u8]| {
        // The standard leaves the encoding open, so its length has to tell.
        let written = written.trim_end_matches('=');
        let fits =
            |encoding: &data_encoding::Encoding| encoding.encode_len(hash.len()) == written.len();
        let expected = match [BASE32_NOPAD, HEXUPPER].into_iter().find(fits) {
            Some(encoding) => encoding.decode(written.to_ascii_uppercase().as_bytes()),
            None => BASE64_NOPAD.decode(written.as_bytes()),
        };
        expected.ok().filter(|it| it.len() == hash.len()).map(|expected| expected == hash)
    };
    if is(["sha1", "sha-1"]) {
        matches(&Sha1::digest(bytes))
    } else if is(["sha256", "sha-256"]) {
        matches(&Sha256::digest(bytes))
    } else {
        None
    }
}

/// Whether `block` ends exactly where a record inside it does, as it would under a false length.
///
/// An archived WARC file is not taken for this, since it ends with a blank line after its block.
pub(super) fn swallows_record(block: &[u8]) -> bool {
    head::record_starts(block).any(|start| {
        let inner = &block[start..];
        let header = Record::default().read_header(inner);
        header.is_ok_and(|header| header.length == Some((inner.len() - header.size) as u64))
    })
}
