//! Dot segments, which a client resolves before it makes a request (RFC 3986, section 5.2.4).

use core::iter;

use crate::util::bytes::{after, split_at, split_while, strip_prefix_ignore_case, write_at};

/// Whether a path, without its query, has a segment that is `.` or `..`.
pub(super) fn are_in(path: &[u8]) -> bool {
    path.split(|&byte| byte == b'/').any(|segment| count(segment) > 0)
}

/// The segments that are left of a path without its query, from the last to the first.
///
/// Going backward needs no memory but a count of the `..` that are still to take effect.
pub(super) fn survivors(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    let segments = after(path, 1).rsplit(|&byte| byte == b'/');
    let ends_in_folder = segments.clone().next().is_some_and(|last| count(last) > 0);
    let mut doomed = 0_usize;
    let survives = move |segment: &&[u8]| {
        let (dots, was_doomed) = (count(segment), doomed > 0);
        doomed = (doomed + dots).saturating_sub(1);
        dots == 0 && !was_doomed
    };
    iter::repeat_n(&[][..], ends_in_folder.into()).chain(segments.filter(survives))
}

/// Writes a path and query at the end of `buffer`, with its dot segments resolved, if it fits.
pub(crate) fn resolve<'b>(path: &[u8], buffer: &'b mut [u8]) -> Option<&'b [u8]> {
    let (path, query) = split_while(path, |byte| byte != b'?');
    let mut start = buffer.len();
    for part in iter::once(query).chain(survivors(path).flat_map(|segment| [segment, b"/"])) {
        start = start.checked_sub(part.len())?;
        write_at(buffer, start, part);
    }
    Some(split_at(buffer, start).1)
}

/// How many dots a dot segment has, which may be escaped. It is 0 for any other segment.
fn count(segment: &[u8]) -> usize {
    let skip_dot =
        |text| <[u8]>::strip_prefix(text, b".").or(strip_prefix_ignore_case(text, b"%2e"));
    match skip_dot(segment) {
        Some([]) => 1,
        Some(rest) if matches!(skip_dot(rest), Some([])) => 2,
        _ => 0,
    }
}
