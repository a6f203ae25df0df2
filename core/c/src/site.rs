//! The stream, the fetch state and a record for flash, joined.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;
use core::ops::Range;

use robotgate_core::fetch::{Download, LoadError, Site};

use crate::agent::robotgate_agent;
use crate::error::{
    ROBOTGATE_ERROR_FOREIGN, ROBOTGATE_ERROR_NO_RULES, ROBOTGATE_ERROR_NOTHING_STORED,
    ROBOTGATE_ERROR_OVERLAP, ROBOTGATE_ERROR_SHORT_BUFFER, ROBOTGATE_ERROR_UNKNOWN_VERSION,
    attempt, robotgate_error,
};
use crate::fetch::{read_failure, read_policy, robotgate_state};
use crate::lent::{self, robotgate_on_sitemap};
use crate::options::{self, robotgate_options};
use crate::origin;
use crate::storage::{self, Storage};
use crate::stream::{robotgate_kept, with_input};
use crate::verdict::{self, robotgate_verdict};

/// One origin's fetch state and one agent's rules, read in place from a record in flash or RAM.
///
/// It takes 200 bytes and 16 pointers, aligned as a `uint64_t`.
#[repr(C)]
pub struct robotgate_site {
    opaque: [MaybeUninit<u64>; 25],
    opaque_words: [MaybeUninit<usize>; 16],
}

// SAFETY: it is laid out as the trait asks, and the tag is its own.
unsafe impl Storage for robotgate_site {
    /// With the addresses of the bytes that it loaded.
    type Value = (Site<'static>, Range<usize>);
    const TAG: u32 = u32::from_be_bytes(*b"site");
}

/// One fetch of a site's robots.txt, from the first request to a new record.
///
/// It takes 304 bytes and 20 pointers, aligned as a `uint64_t`.
#[repr(C)]
pub struct robotgate_download {
    opaque: [MaybeUninit<u64>; 38],
    opaque_words: [MaybeUninit<usize>; 20],
}

// SAFETY: it is laid out as the trait asks, and the tag is its own.
unsafe impl Storage for robotgate_download {
    type Value = Download<'static, 'static>;
    const TAG: u32 = u32::from_be_bytes(*b"dnld");
}

/// Sets up the site that any whole URL of it names, and borrows that URL.
///
/// Until it loads a record, a fetch is due and everything is disallowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_site_init(
    site: Option<&mut robotgate_site>,
    url: *const c_char,
    url_len: usize,
    agent: Option<&robotgate_agent>,
    options: Option<&robotgate_options>,
) -> robotgate_error {
    attempt(|| {
        let site = storage::clear(site)?;
        // SAFETY: the header asks that it is valid for its length, and lent to the site.
        let origin = origin::of(unsafe { lent::bytes(url, url_len) }?)?;
        site.set((Site::new_with(origin, storage::get(agent)?, &options::read(options)?), 0..0));
        Ok(())
    })
}

/// Takes the site's state and rules from the record that `bytes` starts with, and borrows those.
///
/// They can be a whole page of flash. After an error the site is as if it was never asked, so the
/// cure is always to fetch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_site_load(
    site: Option<&mut robotgate_site>,
    bytes: *const c_void,
    bytes_len: usize,
) -> robotgate_error {
    attempt(|| {
        let (site, in_use) = storage::get_mut(site)?;
        // SAFETY: the header asks that they are valid for their length, and lent to the site.
        let lent = unsafe { lent::bytes(bytes, bytes_len) };
        let loaded = site.load(lent.unwrap_or_default());
        *in_use = if loaded.is_ok() { bytes.addr()..bytes.addr() + bytes_len } else { 0..0 };
        lent.and(loaded.map_err(|error| match error {
            LoadError::UnknownVersion(_) => ROBOTGATE_ERROR_UNKNOWN_VERSION,
            LoadError::Foreign => ROBOTGATE_ERROR_FOREIGN,
            _ => ROBOTGATE_ERROR_NOTHING_STORED,
        }))
    })
}

/// Takes the state of a new record that is not worth storing, and says whether it did.
///
/// That is so if it has the same rules as the one that was loaded, and is under six hours newer. It
/// is not borrowed. Otherwise, and after an error, this is false: store the record, and load it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_site_renew(
    site: Option<&mut robotgate_site>,
    record: *const c_void,
    record_len: usize,
) -> bool {
    // SAFETY: the header asks that it is valid for its length.
    let Ok(record) = (unsafe { lent::bytes(record, record_len) }) else { return false };
    storage::get_mut(site).is_ok_and(|(site, _)| site.renew(record))
}

/// Whether to fetch at the time `now`, in seconds on any clock that keeps running, across reboots too.
///
/// It is true after an error.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_site_is_due(site: Option<&robotgate_site>, now: u64) -> bool {
    storage::get(site).map_or(true, |(site, _)| site.state().is_due(now))
}

/// Whether a path, or a URL of this origin, may be fetched. It is false after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_site_is_allowed(
    site: Option<&robotgate_site>,
    url: *const c_char,
    url_len: usize,
) -> bool {
    // SAFETY: the header asks that it is valid for its length.
    let Ok(url) = (unsafe { lent::bytes(url, url_len) }) else { return false };
    storage::get(site).is_ok_and(|(site, _)| site.is_allowed(url))
}

/// Whether a path, or a URL of this origin, may be fetched, and why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_site_check(
    site: Option<&robotgate_site>,
    url: *const c_char,
    url_len: usize,
    verdict: Option<&mut MaybeUninit<robotgate_verdict>>,
) -> robotgate_error {
    verdict::give(verdict, || {
        // SAFETY: the header asks that it is valid for its length.
        Ok(storage::get(site)?.0.check(unsafe { lent::bytes(url, url_len) }?))
    })
}

/// Gives the site's fetch state. An error leaves `state` as it was.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_site_state(
    site: Option<&robotgate_site>,
    state: Option<&mut MaybeUninit<robotgate_state>>,
) -> robotgate_error {
    attempt(|| {
        let bytes = storage::get(site)?.0.state().to_bytes();
        lent::preset(state, robotgate_state { bytes }).map(drop)
    })
}

/// Sets up `kept` with the site's rules, for their crawl delay, signals and details. It borrows the record.
///
/// It is `ROBOTGATE_ERROR_NO_RULES` while the fetches alone allow or disallow everything.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_site_kept(
    site: Option<&robotgate_site>,
    kept: Option<&mut robotgate_kept>,
) -> robotgate_error {
    attempt(|| {
        storage::clear(kept)?.set(*storage::get(site)?.0.kept().ok_or(ROBOTGATE_ERROR_NO_RULES)?);
        Ok(())
    })
}

/// Starts a fetch, which borrows the site and a buffer of at least `ROBOTGATE_MIN_BUFFER` bytes.
///
/// The site answers from its old record meanwhile, so that must be somewhere else. `policy` is 0, or
/// bits of `ROBOTGATE_POLICY_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_download_init(
    download: Option<&mut robotgate_download>,
    site: Option<&'static robotgate_site>,
    buffer: *mut c_void,
    buffer_len: usize,
    policy: u32,
) -> robotgate_error {
    attempt(|| {
        let download = storage::clear(download)?;
        let (site, in_use) = storage::get(site)?;
        if buffer.addr() < in_use.end && in_use.start < buffer.addr().saturating_add(buffer_len) {
            return Err(ROBOTGATE_ERROR_OVERLAP);
        }
        // SAFETY: the header asks that it is valid for its length, and lent to the download.
        let buffer = unsafe { lent::buffer(buffer, buffer_len) }?;
        let started = Download::new(site, buffer, read_policy(policy)?);
        download.set(started.map_err(|_| ROBOTGATE_ERROR_SHORT_BUFFER)?);
        Ok(())
    })
}

/// Writes the URL to send a GET of, and a NUL. It is ASCII, and empty once the body has started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_download_url(
    download: Option<&robotgate_download>,
    buffer: *mut c_char,
    buffer_len: usize,
) -> robotgate_error {
    attempt(|| {
        // SAFETY: the header asks that it is valid for its length, and overlaps nothing.
        let buffer = unsafe { lent::buffer(buffer, buffer_len) }?;
        let url = storage::get(download)?.url();
        lent::write_string(buffer, |room| {
            room.get_mut(..url.len())?.iter_mut().zip(url).for_each(|(to, &from)| *to = from);
            Some(())
        })
    })
}

/// Reports the response's HTTP status, before or after its headers.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_download_status(
    download: Option<&mut robotgate_download>,
    status: u16,
) -> robotgate_error {
    attempt(|| storage::get_mut(download).map(|download| download.status(status)))
}

/// Reports a header of the response. Pass them all. An error ends the download.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_download_header(
    mut download: Option<&mut robotgate_download>,
    name: *const c_char,
    name_len: usize,
    value: *const c_char,
    value_len: usize,
) -> robotgate_error {
    attempt(|| {
        // SAFETY: the header asks that it is valid for its length.
        let (_, name) = unsafe { with_input(download.as_deref_mut(), name, name_len) }?;
        // SAFETY: likewise.
        let (download, value) = unsafe { with_input(download, value, value_len) }?;
        download.header(name, value);
        Ok(())
    })
}

/// Follows the response if it is a redirect, and says whether there is a new URL to request.
///
/// A redirect that is not followed leaves the site unreachable. That is so for a target that is not
/// http or https, has a host that is not ASCII, or does not fit the buffer beside the present URL. A
/// sixth redirect counts as a missing file. It is false after an error.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_download_follow(download: Option<&mut robotgate_download>) -> bool {
    storage::get_mut(download).is_ok_and(Download::follow)
}

/// Reads the next chunk of the body, and hands over each sitemap that ends in it.
///
/// A body that is still chunked or compressed, or that comes before its status, leaves the site
/// unreachable. That of an error or a redirect is ignored. An empty chunk may be NULL. An error
/// ends the download.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_download_feed(
    download: Option<&mut robotgate_download>,
    chunk: *const c_void,
    chunk_len: usize,
    on_sitemap: robotgate_on_sitemap,
    context: *mut c_void,
) -> robotgate_error {
    attempt(|| {
        // SAFETY: the header asks that the chunk is valid, and the context is the callback's own.
        let ((download, chunk), on_sitemap) = unsafe {
            (with_input(download, chunk, chunk_len)?, lent::callback(on_sitemap, context))
        };
        download.feed(chunk, on_sitemap);
        Ok(())
    })
}

/// Whether no more of this response's body can count. It is true after an error.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_download_is_done(download: Option<&robotgate_download>) -> bool {
    storage::get(download).map_or(true, Download::is_done)
}

/// Ends the fetch at the time `now`, and leaves the site's new record at the start of the buffer.
///
/// Call it after a failure too, with one of `ROBOTGATE_FAILURE_*`: the record then keeps the last
/// good copy, and when to try again. Unless `robotgate_site_renew` takes those `record_len`
/// bytes, store them, and load them into the site.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_download_finish(
    download: Option<&mut robotgate_download>,
    failure: u32,
    now: u64,
    on_sitemap: robotgate_on_sitemap,
    context: *mut c_void,
    record_len: Option<&mut MaybeUninit<usize>>,
) -> robotgate_error {
    attempt(|| {
        let record_len = lent::preset(record_len, 0)?;
        let result = read_failure(failure)?.map_or(Ok(()), Err);
        // SAFETY: the context is the callback's own.
        let on_sitemap = unsafe { lent::callback(on_sitemap, context) };
        *record_len = storage::take(download)?.finish(result, now, on_sitemap).len();
        Ok(())
    })
}
