//! Signs that a file is no robots.txt.

use core::fmt;

use crate::document::Document;
use crate::syntax::field::Field;
use crate::syntax::is_unmarked_utf16;
use crate::syntax::space::Space;
use crate::util::format::{format_name, is_binary};

/// A sign that a file is no robots.txt, or not in a form that crawlers read.
///
/// It displays as the rest of a sentence that starts with the file's name. See [`Document::problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// It is UTF-16 that was not converted.
    Utf16,
    /// It is a web page. Any records in it still count.
    Html,
    /// It is RTF, as word processors save. Any records in it still count.
    RichText,
    /// It is compressed, an archive or a database, in the format of this name.
    Format(&'static str),
    /// It is not text, and has no rules.
    Binary,
    /// It has no rules, though it has text that is neither a comment nor a record in its place.
    NoRules,
}

impl Document<'_> {
    /// Why the file may allow more than its author meant, if much of it was not understood.
    ///
    /// Crawlers use such a file as it is, and so do the verdicts. Whoever was handed it by a person
    /// should say so, since it is often the wrong file, or was saved in the wrong form.
    ///
    /// ```
    /// use robotgate_core::{Document, Problem};
    ///
    /// assert_eq!(Document::new("Keep out, please").problem(), Some(Problem::NoRules));
    /// assert_eq!(Document::new("# Everyone is welcome").problem(), None);
    /// ```
    pub fn problem(&self) -> Option<Problem> {
        let text = self.text();
        if self.is_utf16() || is_unmarked_utf16(text) {
            return Some(Problem::Utf16);
        } else if self.is_html() {
            return Some(Problem::Html);
        } else if text.starts_with(br"{\rtf") {
            return Some(Problem::RichText);
        } else if let Some(name) = format_name(text) {
            return Some(Problem::Format(name));
        }
        let mut has_lost_text = false;
        for line in self.lines() {
            match line.record().map(|record| (record.field(), record.group())) {
                Some((Field::Allow | Field::Disallow, Some(_))) => return None,
                Some((Field::Allow | Field::Disallow | Field::Unknown, _)) => has_lost_text = true,
                Some(_) => {}
                None => has_lost_text |= !Space::Unicode.trim(line.content()).is_empty(),
            }
        }
        let is_binary = || text.iter().copied().any(is_binary);
        has_lost_text.then(|| if is_binary() { Problem::Binary } else { Problem::NoRules })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Utf16 => "is UTF-16, so its rules cannot be read: save it as UTF-8",
            Self::Html => "looks like HTML, not a robots.txt file",
            Self::RichText => "is rich text (RTF), not a robots.txt file: save it as plain text",
            Self::Format(name) => return write!(f, "is in {name} format, not a robots.txt file"),
            Self::Binary => {
                "has no rules, and is not text: it may be compressed, or in an unknown encoding"
            }
            Self::NoRules => {
                "has text that was not understood and no rules, so everything is allowed"
            }
        })
    }
}
