//! The dialects, and every decision in which they differ.
//!
//! Other modules ask for a decision by name, and never compare dialects.

use core::fmt;
use core::str::FromStr;

/// Whose reading of robots.txt to follow, where the specifications and Google's parser disagree.
///
/// To save flash, `--cfg 'robotgate_dialect="strict"'` builds only that one, which is then the
/// default. A program that names another does not compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// RFC 9309 matching, and files are read as people really save and type them.
    #[cfg(not(any(robotgate_dialect = "strict", robotgate_dialect = "google")))]
    Lenient = 0,
    /// RFC 9309 matching, and only correctly spelled lines count.
    #[cfg(not(any(robotgate_dialect = "lenient", robotgate_dialect = "google")))]
    Strict = 1,
    /// Verdict for verdict with Google's open-source parser, quirks included.
    #[cfg(not(any(robotgate_dialect = "lenient", robotgate_dialect = "strict")))]
    Google = 2,
}

impl Dialect {
    /// Every dialect, the default first.
    pub const ALL: &[Self] = &[
        #[cfg(not(any(robotgate_dialect = "strict", robotgate_dialect = "google")))]
        Self::Lenient,
        #[cfg(not(any(robotgate_dialect = "lenient", robotgate_dialect = "google")))]
        Self::Strict,
        #[cfg(not(any(robotgate_dialect = "lenient", robotgate_dialect = "strict")))]
        Self::Google,
    ];

    pub(crate) const DEFAULT: Self = Self::ALL[0];

    /// The name that [`FromStr`] accepts: `lenient`, `strict` or `google`.
    pub const fn as_str(self) -> &'static str {
        self.column(["lenient", "strict", "google"])
    }

    #[inline(always)]
    const fn column<T: Copy>(self, [lenient, strict, google]: [T; 3]) -> T {
        match self as u8 {
            0 => lenient,
            1 => strict,
            _ => google,
        }
    }
}

/// Makes each row a `const fn` of [`Dialect`].
macro_rules! decisions {
    ($($(#[$doc:meta])* $vis:vis $name:ident: $lenient:literal, $strict:literal, $google:literal;)*) => {
        impl Dialect {$(
            $(#[$doc])*
            #[inline]
            $vis const fn $name(self) -> bool {
                self.column([$lenient, $strict, $google])
            }
        )*}
    };
}

// The columns are lenient, strict and Google, as in docs/dialects.md.
decisions! {
    /// Whether a file with a UTF-16 byte order mark is to be converted before it is read. The
    /// `robotgate` crate does that. UTF-16 that nobody converted then disallows everything.
    pub converts_utf16:                   true,  false, false;
    /// The misspelled fields that Google's parser accepts.
    pub(crate) reads_common_typos:        true,  false, true;
    /// The other misspelled fields that real files have.
    pub(crate) reads_rare_typos:          true,  false, false;
    /// Any field that starts with one of RFC 9309's is taken for it.
    pub(crate) reads_field_prefixes:      false, false, true;
    /// A known field, white space and one word are a record.
    pub(crate) mends_missing_colon:       true,  false, false;
    /// A line can hold several `user-agent`, `allow` and `disallow` records.
    pub(crate) splits_lines:              true,  false, false;
    /// A line of two words and no colon is a record.
    pub(crate) reads_two_words:           false, false, true;
    /// U+FF1A is a colon.
    pub(crate) reads_full_width_colon:    true,  false, false;
    /// Unicode's spaces and invisible marks are white space.
    pub(crate) trims_unicode_spaces:      true,  false, false;
    /// A line ends at a NUL, or after 16,663 bytes.
    pub(crate) cuts_lines:                false, false, true;
    /// A `user-agent` line can list several names, with commas between.
    pub(crate) splits_agent_lists:        true,  false, false;
    /// A crawler's name in a file is only its leading letters, `-` and `_`.
    pub(crate) cuts_agent_names:          false, false, true;
    /// URLs and patterns are compared in RFC 9309's canonical spelling.
    pub(crate) respells_urls:             true,  true,  false;
    /// Dot segments are resolved, and a backslash before the query is ambiguous.
    pub(crate) resolves_dots:             true,  true,  false;
    /// Any input is taken for a URL, so none is ambiguous.
    pub(crate) guesses_urls:              false, false, true;
    /// `/robots.txt` is allowed whatever the rules say.
    pub(crate) always_allows_robots_txt:  true,  true,  false;
    /// An allow of `/a/index.html` also allows exactly `/a/`.
    pub(crate) allows_folder_of_index:    false, false, true;
    /// A space or a semicolon can divide content signals, as a comma does.
    pub(crate) splits_signals_loosely:    true,  false, false;
}

impl Default for Dialect {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Self, UnknownDialect> {
        let mut dialects = Self::ALL.iter().copied();
        dialects.find(|dialect| dialect.as_str().eq_ignore_ascii_case(name)).ok_or(UnknownDialect)
    }
}

/// The error for a name that is not a [`Dialect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownDialect;

impl fmt::Display for UnknownDialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("unknown dialect: expected lenient, strict or google")
    }
}

impl core::error::Error for UnknownDialect {}
