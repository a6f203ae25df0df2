//! Finds one field in a line of JSON.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The text in `field`, where a dot may lead into an inner object.
pub(crate) fn text<'a>(line: &'a [u8], field: &str) -> Result<Cow<'a, str>, String> {
    let parse = |value: &'a RawValue| serde_json::from_str(value.get()).map(|it: Text<'a>| it.0);
    match find(line, field) {
        Ok(Some(value)) => parse(value).map_err(|_| format!("has no text in `{field}`")),
        Ok(None) => Err(format!("has no field `{field}`")),
        Err(error) => match with_finite_numbers(line) {
            Some(mended) => text(&mended, field).map(|it| it.into_owned().into()),
            None => Err(format!("is not a JSON object: {error}")),
        },
    }
}

fn find<'a>(object: &'a [u8], field: &str) -> serde_json::Result<Option<&'a RawValue>> {
    let (outer, rest) = field.split_once('.').unwrap_or((field, ""));
    let mut parser = serde_json::Deserializer::from_slice(object);
    let [whole, inner] = parser.deserialize_map(Members([field, outer]))?;
    parser.end()?;
    Ok(whole.or_else(|| find(inner?.get().as_bytes(), rest).ok()?))
}

/// Python and pandas write `NaN` and `Infinity`, which JSON lacks. This makes each a 0, if there are any.
fn with_finite_numbers(line: &[u8]) -> Option<Vec<u8>> {
    let (mut mended, mut rest, mut is_in_string) = (Vec::new(), line, false);
    while let [byte, after @ ..] = rest {
        let number = rest.strip_prefix(b"NaN").or_else(|| rest.strip_prefix(b"Infinity"));
        if let Some(after) = number.filter(|_| !is_in_string) {
            mended.push(b'0');
            rest = after;
            continue;
        }
        is_in_string ^= *byte == b'"';
        let len = if *byte == b'\\' && !after.is_empty() { 2 } else { 1 };
        mended.extend_from_slice(&rest[..len]);
        rest = &rest[len..];
    }
    (mended != line).then_some(mended)
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Keeps the last value under each of two keys, and skips the rest of an object.
struct Members<'k>([&'k str; 2]);

impl<'a> Visitor<'a> for Members<'_> {
    type Value = [Option<&'a RawValue>; 2];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut values = [None; 2];
        while let Some(Text(key)) = map.next_key()? {
            match self.0.iter().position(|wanted| *wanted == key) {
                Some(place) => values[place] = Some(map.next_value()?),
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(values)
    }
}
