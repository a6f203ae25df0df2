//! How [`Rules`] are stored: as robots.txt text, so that the layout in memory is free to change.

use std::fmt;

use robotgate_core::{Agent, Dialect, Document, Field, Selection};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::packed::HEADER;
use super::{Rules, unlimited};

/// In format 1, a line held only one record.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rules")]
struct Stored {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    dialect: String,
    text: Text,
    selection: String,
    truncated: bool,
    utf16: bool,
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            version: VERSION,
            dialect: self.dialect().as_str().into(),
            text: Text(self.to_text()),
            selection: self.selection().as_str().into(),
            truncated: self.is_truncated(),
            utf16: self.is_utf16(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut stored = Stored::deserialize(deserializer)?;
        let dialect = stored.dialect.parse().map_err(de::Error::custom)?;
        if stored.version == 1 {
            stored.text.0 = with_whole_lines(&stored.text.0, dialect);
        }
        let document = Document::new_with(&stored.text.0, &unlimited(dialect));
        if document.is_truncated() || !document.text().starts_with(HEADER.trim_ascii_end()) {
            return Err(de::Error::custom("the stored rules' text is damaged"));
        }
        let mut rules = Self::from_document(&document, &Agent::ANY);
        rules.summary.selection = [Selection::Named, Selection::Star, Selection::None]
            .into_iter()
            .find(|selection| selection.as_str() == stored.selection)
            .ok_or_else(|| {
                de::Error::unknown_variant(&stored.selection, &["named", "star", "none"])
            })?;
        rules.summary.is_truncated = stored.truncated;
        rules.summary.is_utf16 = stored.utf16;
        Ok(rules)
    }
}

impl Rules {
    /// One group for `*`. Blank lines keep each rule on the line that it had in the file.
    fn to_text(&self) -> Vec<u8> {
        let (mut text, mut last_line) = (HEADER.trim_ascii_end().to_vec(), 1);
        for (rule, line) in self.iter() {
            let field = if rule.allows() { Field::Allow } else { Field::Disallow };
            let name = if line == last_line {
                text.push(b' ');
                field.as_str()
            } else {
                text.resize(text.len() + line - last_line, b'\n');
                field.name_for(rule.pattern(), self.dialect())
            };
            text.extend([name.as_bytes(), b":", rule.pattern()].into_iter().flatten());
            last_line = line;
        }
        text.push(b'\n');
        text.extend(self.packed.terms_text().strip_prefix(HEADER).unwrap_or_default());
        text
    }
}

/// Escapes each space or tab that would start another record, which keeps its pattern's meaning.
fn with_whole_lines(text: &[u8], dialect: Dialect) -> Vec<u8> {
    let (mut whole, mut copied, mut last_number) = (Vec::new(), 0, 0);
    for line in Document::new_with(text, &unlimited(dialect)).lines() {
        if std::mem::replace(&mut last_number, line.number()) == line.number() {
            let blank = line.span().start;
            whole.extend(
                text[copied..blank].iter().chain(format!("%{:02X}", text[blank]).as_bytes()),
            );
            copied = blank + 1;
        }
    }
    [&whole, &text[copied..]].concat()
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        known @ 1..=VERSION => Ok(known),
        other => Err(de::Error::custom(format_args!(
            "the rules are stored in format {other}, and this robotgate reads only up to format {VERSION}"
        ))),
    }
}

/// A string in formats that people read, unless it is not UTF-8, and otherwise bytes.
struct Text(Vec<u8>);

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (serializer.is_human_readable(), str::from_utf8(&self.0)) {
            (true, Ok(text)) => serializer.serialize_str(text),
            // Some of these formats have no bytes, but all have lists.
            (true, Err(_)) => serializer.collect_seq(&self.0),
            (false, _) => serializer.serialize_bytes(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(TextVisitor)
        } else {
            deserializer.deserialize_byte_buf(TextVisitor)
        }
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("robots.txt text, as a string or bytes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Text, E> {
        self.visit_bytes(text.as_bytes())
    }

    fn visit_bytes<E: de::Error>(self, text: &[u8]) -> Result<Text, E> {
        Ok(Text(text.to_vec()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, bytes: A) -> Result<Text, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(bytes)).map(Text)
    }
}
