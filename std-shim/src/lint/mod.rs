//! Finds the mistakes in a robots.txt file, and says how to mend them.
//!
//! ```
//! use robotgate::Robots;
//! use robotgate::lint::{Kind, Level};
//!
//! let report = Robots::parse("User-agent: *\nDissallow: /drafts").lint();
//! let finding = &report.findings()[0];
//! assert_eq!((finding.kind(), finding.level()), (Kind::MisspelledField, Level::Error));
//! assert_eq!((finding.line(), finding.span()), (2, 14..23));
//! assert_eq!(finding.fix().unwrap().replacement(), b"Disallow");
//! ```
//!
//! Each line is read leniently, to learn what its author meant. Groups are formed as the file's
//! dialect forms them. Spans are offsets into [`Document::text`](crate::Document::text), which for
//! UTF-16 is the text after conversion.

mod characters;
mod compare;
mod crawlers;
mod file;
mod fix;
mod kind;
mod line;
mod linted;
mod merged;
mod recode;
mod report;
mod review;
mod signals;
mod spelling;
mod useless;
mod value;

pub(crate) use self::fix::ensure_fixable;
pub use self::fix::{FixError, Fixed, Fixes};
pub use self::kind::{Kind, Level};
#[doc(hidden)]
pub use self::recode::recode;
pub use self::report::{Finding, Fix, Report};
pub use self::review::MAX_SIZE;
use crate::robots::Robots;

impl Robots {
    /// Finds the mistakes in the file. See the [`lint`](crate::lint) module.
    pub fn lint(&self) -> Report {
        let mut report = review::review(self, Report::MAX_PER_KIND);
        fix::mark_safe(self, &mut report);
        report
    }
}
