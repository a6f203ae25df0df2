//! A file that arrives in chunks, and what is kept of it.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use robotgate_core::{Kept, Stream};

use crate::agent::robotgate_agent;
use crate::error::{
    ROBOTGATE_ERROR_NOT_KNOWN, ROBOTGATE_ERROR_SHORT_BUFFER, Result, attempt, robotgate_error,
};
use crate::lent::{self, robotgate_on_sitemap};
use crate::options::{self, robotgate_options};
use crate::signal::{self, robotgate_signal};
use crate::storage::{self, Storage};
use crate::verdict::{self, robotgate_verdict};

/// The smallest buffer for a stream or a download. About 96% of real `*` groups fit in 4096.
pub const ROBOTGATE_MIN_BUFFER: usize = 256;

const _: () = assert!(ROBOTGATE_MIN_BUFFER == Stream::MIN_BUFFER);

/// Reads a file in chunks of any size, and keeps only what concerns one agent.
///
/// It takes 160 bytes and 16 pointers, aligned as a `uint64_t`.
#[repr(C)]
pub struct robotgate_stream {
    opaque: [MaybeUninit<u64>; 20],
    opaque_words: [MaybeUninit<usize>; 16],
}

// SAFETY: it is laid out as the trait asks, and the tag is its own.
unsafe impl Storage for robotgate_stream {
    type Value = Stream<'static>;
    const TAG: u32 = u32::from_be_bytes(*b"strm");
}

/// What a stream kept: one agent's rules, crawl delay and signals.
///
/// It takes 160 bytes and 8 pointers, aligned as a `uint64_t`.
#[repr(C)]
pub struct robotgate_kept {
    opaque: [MaybeUninit<u64>; 20],
    opaque_words: [MaybeUninit<usize>; 8],
}

// SAFETY: it is laid out as the trait asks, and the tag is its own.
unsafe impl Storage for robotgate_kept {
    type Value = Kept<'static>;
    const TAG: u32 = u32::from_be_bytes(*b"kept");
}

/// The text that a stream kept, and what it noticed.
#[repr(C)]
pub struct robotgate_kept_details {
    /// A small robots.txt with the same verdicts for this agent and dialect. No NUL follows it.
    text: *const c_char,
    text_len: usize,
    /// A size of buffer that holds the agent's rules.
    needed_capacity: usize,
    /// How many sitemaps were not handed over, because their lines outgrew the free space.
    lost_sitemaps: usize,
    /// The rules did not fit, so everything is disallowed.
    has_overflowed: bool,
    /// The file went on past the size limit, and was cut.
    is_truncated: bool,
    /// The file was UTF-16, and so held no rules.
    is_utf16: bool,
}

/// Sets up a stream that borrows a buffer of at least `ROBOTGATE_MIN_BUFFER` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_stream_init(
    stream: Option<&mut robotgate_stream>,
    buffer: *mut c_void,
    buffer_len: usize,
    agent: Option<&robotgate_agent>,
    options: Option<&robotgate_options>,
) -> robotgate_error {
    attempt(|| {
        let stream = storage::clear(stream)?;
        // SAFETY: the header asks that it is valid for its length, and lent to the stream.
        let buffer = unsafe { lent::buffer(buffer, buffer_len) }?;
        let started = Stream::new_with(buffer, storage::get(agent)?, &options::read(options)?);
        stream.set(started.map_err(|_| ROBOTGATE_ERROR_SHORT_BUFFER)?);
        Ok(())
    })
}

/// Reads the next chunk, and hands over each sitemap that ends in it.
///
/// An empty chunk may be NULL. An error ends the stream, since part of the file would be missing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_stream_feed(
    stream: Option<&mut robotgate_stream>,
    chunk: *const c_void,
    chunk_len: usize,
    on_sitemap: robotgate_on_sitemap,
    context: *mut c_void,
) -> robotgate_error {
    attempt(|| {
        // SAFETY: the header asks that the chunk is valid, and the context is the callback's own.
        let ((stream, chunk), on_sitemap) =
            unsafe { (with_input(stream, chunk, chunk_len)?, lent::callback(on_sitemap, context)) };
        stream.feed(chunk, on_sitemap);
        Ok(())
    })
}

/// Whether nothing more can count, so that the download can stop. It is true after an error.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_stream_is_done(stream: Option<&robotgate_stream>) -> bool {
    storage::get(stream).map_or(true, Stream::is_done)
}

/// Ends the stream, hands over a sitemap on the last line, and sets up `kept`, which borrows the buffer.
///
/// Call it only if the whole body arrived: one that broke off must not be used as rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_stream_finish(
    stream: Option<&mut robotgate_stream>,
    on_sitemap: robotgate_on_sitemap,
    context: *mut c_void,
    kept: Option<&mut robotgate_kept>,
) -> robotgate_error {
    attempt(|| {
        // SAFETY: the context is the callback's own.
        let on_sitemap = unsafe { lent::callback(on_sitemap, context) };
        storage::clear(kept)?.set(storage::take(stream)?.finish(on_sitemap));
        Ok(())
    })
}

/// Whether a URL, or a path, may be fetched. It is false after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_kept_is_allowed(
    kept: Option<&robotgate_kept>,
    url: *const c_char,
    url_len: usize,
) -> bool {
    // SAFETY: the header asks that it is valid for its length.
    let Ok(url) = (unsafe { lent::bytes(url, url_len) }) else { return false };
    storage::get(kept).is_ok_and(|kept| kept.is_allowed(url))
}

/// Whether a URL, or a path, may be fetched, and why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_kept_check(
    kept: Option<&robotgate_kept>,
    url: *const c_char,
    url_len: usize,
    verdict: Option<&mut MaybeUninit<robotgate_verdict>>,
) -> robotgate_error {
    // SAFETY: the header asks that it is valid for its length.
    verdict::give(verdict, || Ok(storage::get(kept)?.check(unsafe { lent::bytes(url, url_len) }?)))
}

/// As `robotgate_crawl_delay`. After an overflow it is `ROBOTGATE_ERROR_NOT_KNOWN`.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_kept_crawl_delay(
    kept: Option<&robotgate_kept>,
    millis: Option<&mut MaybeUninit<u32>>,
) -> robotgate_error {
    attempt(|| {
        let millis = lent::preset(millis, 0)?;
        *millis = verdict::millis(whole(kept)?.terms().crawl_delay());
        Ok(())
    })
}

/// As `robotgate_permits`. After an overflow it is `ROBOTGATE_ERROR_NOT_KNOWN`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_kept_permits(
    kept: Option<&robotgate_kept>,
    key: *const c_char,
    url: *const c_char,
    url_len: usize,
    signal: Option<&mut MaybeUninit<robotgate_signal>>,
) -> robotgate_error {
    // SAFETY: the header asks for a string, and that the URL is valid for its length.
    unsafe { signal::give(signal, key, (url, url_len), || Ok(whole(kept)?.terms())) }
}

fn whole(kept: Option<&robotgate_kept>) -> Result<&Kept<'static>> {
    let kept = storage::get(kept)?;
    if kept.has_overflowed() || kept.is_utf16() { Err(ROBOTGATE_ERROR_NOT_KNOWN) } else { Ok(kept) }
}

/// Gives the kept text, and what the stream noticed. An error leaves `details` as it was.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_kept_read(
    kept: Option<&robotgate_kept>,
    details: Option<&mut MaybeUninit<robotgate_kept_details>>,
) -> robotgate_error {
    attempt(|| {
        let kept = storage::get(kept)?;
        let found = robotgate_kept_details {
            text: kept.text().as_ptr().cast(),
            text_len: kept.text().len(),
            needed_capacity: kept.needed_capacity(),
            lost_sitemaps: kept.lost_sitemaps(),
            has_overflowed: kept.has_overflowed(),
            is_truncated: kept.is_truncated(),
            is_utf16: kept.is_utf16(),
        };
        lent::preset(details, found).map(drop)
    })
}

/// What `reader` holds, and its next input. Input that cannot be read ends it.
///
/// # Safety
/// As for [`lent::bytes`], unless `len` is 0.
pub(crate) unsafe fn with_input<'a, S: Storage, T>(
    reader: Option<&mut S>,
    start: *const T,
    len: usize,
) -> Result<(&mut S::Value, &'a [u8])> {
    // SAFETY: that is promised.
    match if len == 0 { Ok(&[][..]) } else { unsafe { lent::bytes(start, len) } } {
        Ok(input) => Ok((storage::get_mut(reader)?, input)),
        Err(error) => storage::clear(reader).and(Err(error)),
    }
}
