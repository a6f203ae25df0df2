//! The model's URLs, spelling and matching, which tries every way to match.

use robotgate_core::Dialect;

/// The path and query of a URL, unless it is ambiguous.
pub(super) fn path(url: &[u8], dialect: Dialect) -> Option<Vec<u8>> {
    let from = |bytes: &[u8], starts: &[u8]| bytes.iter().position(|byte| starts.contains(byte));
    let url = if dialect == Dialect::Google { url } else { url.trim_ascii() };
    let mut url = url
        .split(|&byte| byte == b'#')
        .next()
        .filter(|_| dialect == Dialect::Google)
        .unwrap_or(url);
    let scheme_len = |url: &[u8]| url.windows(3).position(|three| three == b"://");
    if dialect == Dialect::Google {
        url = url.strip_prefix(b"//").unwrap_or(url);
        if let Some(len) = scheme_len(url).filter(|&len| from(&url[..len], b"/?;").is_none()) {
            url = &url[len + 3..];
        }
        url = &url[from(url, b"/?;").unwrap_or(url.len())..];
    } else if !url.is_empty() && url[0] != b'/' {
        let (scheme, rest) = url.split_at(scheme_len(url)?);
        let is_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        if !(scheme.first()?.is_ascii_alphabetic() && scheme.iter().all(is_scheme)) {
            return None;
        }
        url = &rest[3..];
        url = &url[from(url, b"/?#\\").unwrap_or(url.len())..];
    }
    let path = url.split(|&byte| byte == b'#').next()?;
    let path = [b"/", path.strip_prefix(b"/").unwrap_or(path)].concat();
    if dialect == Dialect::Google { Some(path) } else { as_requested(&path) }
}

/// Whether this form of the engine has the room to resolve dot segments.
pub(crate) const RESOLVES_DOTS: bool =
    !cfg!(any(target_os = "none", target_os = "unknown", robotgate_tiny, robotgate_small));

fn as_requested(path: &[u8]) -> Option<Vec<u8>> {
    let (path, query) = path.split_at(path.iter().take_while(|&&it| it != b'?').count());
    let (mut kept, mut ends_in_dots, mut has_dots) = (Vec::new(), false, false);
    for segment in path[1..].split(|&byte| byte == b'/') {
        ends_in_dots = true;
        match &spell(segment, false, false)[..] {
            b"." => {}
            b".." => drop(kept.pop()),
            _ => {
                kept.push(segment);
                ends_in_dots = false;
            }
        }
        has_dots |= ends_in_dots;
    }
    kept.extend(ends_in_dots.then_some(&[][..]));
    let is_clear = !path.contains(&b'\\') && (RESOLVES_DOTS || !has_dots);
    is_clear.then(|| [b"/", &kept.join(&b'/')[..], query].concat())
}

/// The length that ranks a rule, if it matches.
pub(super) fn rank(pattern: &[u8], allows: bool, path: &[u8], dialect: Dialect) -> Option<usize> {
    if !b"/*".contains(pattern.first()?) {
        return None;
    }
    let (body, is_anchored) =
        pattern.strip_suffix(b"$").map_or((pattern, false), |body| (body, true));
    if dialect == Dialect::Google {
        let rank = |body: &[u8], is_anchored| {
            let body = spell_as_google(body);
            glob(&body, path, is_anchored).then_some(body.len() + usize::from(is_anchored))
        };
        let slash = pattern.iter().rposition(|&byte| byte == b'/');
        let index = slash.filter(|&at| allows && pattern[at..].starts_with(b"/index.htm"));
        return rank(body, is_anchored).or_else(|| rank(&pattern[..=index?], true));
    }

    let has_query = body.contains(&b'?');
    let spell_both_parts = |bytes: &[u8], is_pattern| {
        let (path, query) = bytes.split_at(bytes.iter().take_while(|&&it| it != b'?').count());
        [spell(path, is_pattern, false), spell(query, is_pattern, has_query)].concat()
    };
    let body = spell_both_parts(body, true);
    let is_match = glob(&body, &spell_both_parts(path, false), is_anchored);
    is_match.then_some(body.len() + usize::from(is_anchored))
}

/// Each byte, and whether it was written as an escape.
fn decode(mut bytes: &[u8]) -> Vec<(u8, bool)> {
    let mut decoded = Vec::new();
    while let Some(&first) = bytes.first() {
        let digits =
            bytes.get(1..3).filter(|it| first == b'%' && it.iter().all(u8::is_ascii_hexdigit));
        let escaped = digits.map(|it| u8::from_str_radix(str::from_utf8(it).unwrap(), 16).unwrap());
        decoded.push((escaped.unwrap_or(first), escaped.is_some()));
        bytes = &bytes[if escaped.is_some() { 3 } else { 1 }..];
    }
    decoded
}

fn encode(bytes: &[u8], is_literal: impl Fn(u8, bool) -> bool) -> Vec<u8> {
    let write = |(byte, was_escaped)| {
        if is_literal(byte, was_escaped) { vec![byte] } else { format!("%{byte:02X}").into() }
    };
    decode(bytes).into_iter().flat_map(write).collect()
}

pub(super) fn spell(bytes: &[u8], is_pattern: bool, is_query: bool) -> Vec<u8> {
    encode(bytes, |byte, was_escaped| match byte {
        b'-' | b'.' | b'_' | b'~' => true,
        b'/' | b':' => !was_escaped || is_query,
        b'*' => !was_escaped && is_pattern,
        _ => byte.is_ascii_alphanumeric() || (!was_escaped && b"?@!&'()+,;=%".contains(&byte)),
    })
}

fn spell_as_google(pattern: &[u8]) -> Vec<u8> {
    encode(pattern, |byte, was_escaped| !was_escaped && byte.is_ascii())
}

/// Tracks every place in the path that the pattern so far can end at.
fn glob(pattern: &[u8], path: &[u8], is_anchored: bool) -> bool {
    let mut ends = vec![0];
    for &byte in pattern {
        let Some(&first) = ends.first() else { return false };
        ends = if byte == b'*' {
            (first..=path.len()).collect()
        } else {
            ends.into_iter().filter(|&at| path.get(at) == Some(&byte)).map(|at| at + 1).collect()
        };
    }
    ends.last().is_some_and(|&end| !is_anchored || end == path.len())
}
