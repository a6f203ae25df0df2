//! The buffers, results and callbacks that the caller lends.

use core::ffi::{CStr, c_char, c_void};
use core::mem::MaybeUninit;
use core::slice;

use crate::error::{
    ROBOTGATE_ERROR_NULL, ROBOTGATE_ERROR_RANGE, ROBOTGATE_ERROR_SHORT_BUFFER, Result,
};

/// Takes a sitemap's address, which has no NUL after it and lasts only for this call.
pub type robotgate_on_sitemap =
    Option<unsafe extern "C" fn(context: *mut c_void, url: *const c_char, url_len: usize)>;

/// # Safety
/// `start` is null, or `len` bytes there are initialised and do not change during `'a`.
#[inline]
pub(crate) unsafe fn bytes<'a, T>(start: *const T, len: usize) -> Result<&'a [u8]> {
    check(start, len)?;
    // SAFETY: it is neither null nor too long, bytes need no alignment, and the rest is promised.
    Ok(unsafe { slice::from_raw_parts(start.cast(), len) })
}

/// A string, or `None` if it is not UTF-8.
///
/// # Safety
/// `start` is null, or a string that ends in NUL and does not change during `'a`.
pub(crate) unsafe fn string<'a>(start: *const c_char) -> Result<Option<&'a str>> {
    check(start, 0)?;
    // SAFETY: it is not null, and the rest is promised.
    Ok(unsafe { CStr::from_ptr(start) }.to_str().ok())
}

/// Clears a buffer, since Rust must not see uninitialised bytes.
///
/// # Safety
/// `start` is null, or `len` bytes there are writable and nothing else uses them during `'a`.
pub(crate) unsafe fn buffer<'a, T>(start: *mut T, len: usize) -> Result<&'a mut [u8]> {
    check(start, len)?;
    // SAFETY: as in `bytes`, and the write initialises them.
    unsafe {
        start.cast::<u8>().write_bytes(0, len);
        Ok(slice::from_raw_parts_mut(start.cast(), len))
    }
}

#[inline]
fn check<T>(start: *const T, len: usize) -> Result<()> {
    match (start.is_null(), isize::try_from(len)) {
        (true, _) => Err(ROBOTGATE_ERROR_NULL),
        // This is what a failed `read` gives, once its -1 is taken for a length.
        (_, Err(_)) => Err(ROBOTGATE_ERROR_RANGE),
        _ => Ok(()),
    }
}

/// Lets `write` fill all but the last of some cleared bytes, so that a NUL ends the string.
///
/// If it gives `None`, the string is left empty.
pub(crate) fn write_string(
    cleared: &mut [u8],
    write: impl FnOnce(&mut [u8]) -> Option<()>,
) -> Result<()> {
    let (_nul, room) = cleared.split_last_mut().ok_or(ROBOTGATE_ERROR_SHORT_BUFFER)?;
    write(room).ok_or_else(|| {
        room.fill(0);
        ROBOTGATE_ERROR_SHORT_BUFFER
    })
}

/// Gives a result the value that it keeps if the call fails.
#[inline]
pub(crate) fn preset<T>(result: Option<&mut MaybeUninit<T>>, value: T) -> Result<&mut T> {
    Ok(result.ok_or(ROBOTGATE_ERROR_NULL)?.write(value))
}

/// # Safety
/// `on_sitemap` can be called with `context` for as long as the result is used.
pub(crate) unsafe fn callback(
    on_sitemap: robotgate_on_sitemap,
    context: *mut c_void,
) -> impl FnMut(&[u8]) {
    move |url| {
        if let Some(on_sitemap) = on_sitemap {
            // SAFETY: that is promised, and the URL outlives the call.
            unsafe { on_sitemap(context, url.as_ptr().cast(), url.len()) }
        }
    }
}
