//! Questions that read a whole file once, and keep nothing.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use robotgate_core::{Document, Terms, check_with};

use crate::agent::robotgate_agent;
use crate::error::{ROBOTGATE_ERROR_NOT_KNOWN, Result, attempt, robotgate_error};
use crate::lent::{self, robotgate_on_sitemap};
use crate::options::{self, robotgate_options};
use crate::signal::{self, robotgate_signal};
use crate::storage;
use crate::verdict::{self, robotgate_verdict};

/// Judges one URL, or a path, in one pass over a file. The verdict borrows the text.
///
/// This is the fastest way to ask one question. For more, use a `robotgate_table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_check(
    text: *const c_void,
    text_len: usize,
    agent: Option<&robotgate_agent>,
    options: Option<&robotgate_options>,
    url: *const c_char,
    url_len: usize,
    verdict: Option<&mut MaybeUninit<robotgate_verdict>>,
) -> robotgate_error {
    verdict::give(verdict, || {
        // SAFETY: the header asks that both are valid for their lengths.
        let (text, url) = unsafe { (lent::bytes(text, text_len)?, lent::bytes(url, url_len)?) };
        Ok(check_with(text, storage::get(agent)?, url, &options::read(options)?))
    })
}

/// Finds how long a file asks the agent to wait between requests.
///
/// That is in milliseconds, rounded up and at most `UINT32_MAX`. It is 0 if the file does not say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_crawl_delay(
    text: *const c_void,
    text_len: usize,
    agent: Option<&robotgate_agent>,
    options: Option<&robotgate_options>,
    millis: Option<&mut MaybeUninit<u32>>,
) -> robotgate_error {
    attempt(|| {
        let millis = lent::preset(millis, 0)?;
        // SAFETY: the header asks that it is valid for its length.
        let text = unsafe { lent::bytes(text, text_len) }?;
        *millis = verdict::millis(terms_in(text, agent, options)?.crawl_delay());
        Ok(())
    })
}

/// Finds whether a file's content signals permit the agent a use of a URL, or a path.
///
/// `key` is the use, such as `ai-train`, `ai-input` or `search`, and ends in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_permits(
    text: *const c_void,
    text_len: usize,
    agent: Option<&robotgate_agent>,
    options: Option<&robotgate_options>,
    key: *const c_char,
    url: *const c_char,
    url_len: usize,
    signal: Option<&mut MaybeUninit<robotgate_signal>>,
) -> robotgate_error {
    let terms = || {
        // SAFETY: the header asks that it is valid for its length.
        terms_in(unsafe { lent::bytes(text, text_len) }?, agent, options)
    };
    // SAFETY: the header asks for a string, and that the URL is valid for its length.
    unsafe { signal::give(signal, key, (url, url_len), terms) }
}

fn terms_in<'a>(
    text: &'a [u8],
    agent: Option<&robotgate_agent>,
    options: Option<&robotgate_options>,
) -> Result<Terms<'a>> {
    let document = Document::new_with(text, &options::read(options)?);
    let terms = document.terms(storage::get(agent)?);
    if document.is_utf16() { Err(ROBOTGATE_ERROR_NOT_KNOWN) } else { Ok(terms) }
}

/// Hands each sitemap address of a file to `on_sitemap`, byte for byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn robotgate_sitemaps(
    text: *const c_void,
    text_len: usize,
    options: Option<&robotgate_options>,
    on_sitemap: robotgate_on_sitemap,
    context: *mut c_void,
) -> robotgate_error {
    attempt(|| {
        // SAFETY: the header asks that the text is valid, and the context is the callback's own.
        let (text, on_sitemap) =
            unsafe { (lent::bytes(text, text_len)?, lent::callback(on_sitemap, context)) };
        Document::new_with(text, &options::read(options)?).sitemaps().for_each(on_sitemap);
        Ok(())
    })
}
