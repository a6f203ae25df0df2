//! Collects a body up to a limit, and decides whether it can be used.

use robotgate_core::fetch::Failure;

use super::error::Fault;
use crate::coding::{self, End};
use crate::fetch::exchange::Limit;
use crate::text;

/// How the transfer of a body ended.
pub(super) enum Ending {
    /// The protocol marked the end.
    Complete,
    /// We stopped reading, because the body [was full](Body::is_full).
    Stopped,
    /// TLS was closed with no `close_notify`, so only the body itself can show that it is whole.
    Unconfirmed(Fault),
    BrokeOff(Fault),
}

pub(super) struct Body<'a> {
    coded: Vec<u8>,
    /// The values of `Content-Encoding` and `Transfer-Encoding`.
    labels: Vec<&'a [u8]>,
    limit: Limit,
}

impl<'a> Body<'a> {
    pub(super) fn new(limit: Limit, labels: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let labels = labels.into_iter().filter(|it| !it.eq_ignore_ascii_case(b"chunked")).collect();
        Self { coded: Vec::new(), labels, limit }
    }

    pub(super) fn push(&mut self, chunk: &[u8]) {
        self.coded.extend_from_slice(chunk);
    }

    pub(super) fn is_full(&self) -> bool {
        let wanted = if self.labels.is_empty() {
            self.limit.of(&self.coded)
        } else {
            // Compression adds a header, and a little to data that it cannot shrink.
            self.limit.max().saturating_add(self.limit.max() / 8 + 4096)
        };
        self.coded.len() > wanted
    }

    /// The decoded body, if it is whole or reaches the limit, and whether it was cut there.
    pub(super) fn finish(self, ending: Ending) -> Result<(Vec<u8>, bool), Fault> {
        let decoded = coding::decode(&self.coded, self.labels.clone(), false, self.limit.max());
        let decoded = decoded.map_err(|error| match self.labels.as_slice() {
            [label] if !label.ends_with(b"gzip") => broken(format_args!(
                "{error}, and {} compression was not asked for",
                text::to_str(label)
            )),
            _ => broken(error),
        })?;
        let is_truncated = match (ending, decoded.end) {
            (Ending::Complete, End::Unmarked | End::Whole)
            | (Ending::Unconfirmed(_), End::Whole) => Ok(false),
            _ if decoded.bytes.len() >= self.limit.of(&decoded.bytes) => Ok(true),
            (Ending::Unconfirmed(fault) | Ending::BrokeOff(fault), _) => Err(fault),
            (Ending::Complete, _) => Err(broken("the compressed data broke off")),
            (Ending::Stopped, _) => Err(broken("the compressed data is far longer than its text")),
        };
        let bytes = decoded.bytes.into_owned();
        match is_truncated {
            Ok(is_truncated) => Ok((bytes, is_truncated)),
            Err(fault) => Err(Fault { start: bytes, ..fault }),
        }
    }
}

pub(super) fn broken(detail: impl std::fmt::Display) -> Fault {
    Fault::new(Failure::BrokenBody, detail)
}
