//! What the command and the tester tell a site's owner. It may change in any release.
//!
//! An owner asks what a crawler will do, not what the file meant. So unless a dialect is chosen,
//! each crawler is judged in [its own](crate::crawlers::Crawler::dialect).

mod readings;
mod sections;
mod standing;

pub use self::readings::{Readings, check_as_requested};
pub use self::sections::Section;
pub use self::standing::{Asked, Audited, Standing};
pub use super::diff::is_for_the_site;
