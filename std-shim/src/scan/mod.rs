//! Questions about many captured robots.txt files at once. It needs the `warc` feature.
//!
//! [`Inputs`] are archives, single files and folders of them. A [`Scanner`] turns them into rows, or
//! counts the sites that block each crawler. A [`Store`](crate::store::Store) can
//! [load](crate::store::Store::load) them, to filter URLs by.
//!
//! ```no_run
//! use robotgate::scan::{Inputs, Scanner};
//!
//! let scanner = Scanner::new().with_agent("GPTBot", &"GPTBot".parse()?);
//! scanner.scan(Inputs::new(["archives/"]), |row| {
//!     println!("{:?} {:?}", row.url, row.allowed);
//!     Ok(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod input;
mod inputs;
mod load;
#[doc(hidden)]
pub mod ordered;
mod record;
mod rows;
mod sites;
mod summary;
mod table;
mod tally;
mod unpack;

pub use self::input::Damage;
#[doc(hidden)]
pub use self::input::{Capture, Input};
pub use self::inputs::Inputs;
#[doc(hidden)]
pub use self::inputs::Source;
pub use self::rows::{Row, Scanner};
pub use self::sites::SiteRow;
pub use self::summary::Share;
pub use self::tally::Tally;
#[doc(hidden)]
pub use self::{
    table::TableRow,
    unpack::{Unpacked, unpack},
};
