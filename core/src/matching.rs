//! The parts that a check is made of, for `robotgate`'s own store and index of rules.
//!
//! They are public only because that is another crate, and may change in any release.

pub use crate::group::{Fit, Select, Selected, agent_names};
pub use crate::pattern::judge::Judge;
pub use crate::pattern::signature::Signature;
pub use crate::pattern::wildcard::wildcard_match;
pub use crate::pattern::{Pattern, Priority, Rule};
pub use crate::url::Respelled;
pub use crate::util::format::{
    COMPILED_MAGIC, GZIP_MAGIC, ZSTD_MAGIC, compression, format_name, is_binary,
};
pub use crate::verdict::decide;
