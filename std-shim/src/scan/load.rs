//! Loads archives into a store.

use std::io;

use robotgate_core::Options;

use super::input::Capture;
use super::inputs::{Inputs, Item, Reading};
use super::tally::Tally;
use crate::store::Store;

impl Store {
    /// Adds the captures of archives and tables, other than of the files that it has taken in before.
    ///
    /// So a call that was interrupted can be made again, and goes on where it stopped.
    ///
    /// # Errors
    /// If the store cannot be written, or at [damage](Inputs::on_damage).
    pub fn load(&mut self, archives: Inputs<'_>) -> io::Result<Tally> {
        // Whole bodies are stored, so no size limit applies yet.
        self.load_for(archives, &Options::new().with_size_limit(Options::MAX_SIZE_LIMIT))
    }

    fn load_for(&self, archives: Inputs<'_>, options: &Options) -> io::Result<Tally> {
        let reading = Reading { options, finished: Some(&self.inputs()?) };
        let reduce = |it: &Capture<'_>| it.to_record().map(|record| (record, it.body().len()));
        let mut writer = self.writer();
        let tally = archives.read_items(&reading, reduce, |item| match item {
            Item::Made(record) => Ok(writer.add(record)?),
            Item::End(version) => {
                writer.end_input(version);
                Ok(())
            }
        })?;
        writer.finish()?;
        Ok(tally)
    }
}

impl Inputs<'_> {
    /// The store that is the only input, or else a temporary one that holds the archives.
    #[doc(hidden)]
    pub fn into_store(mut self, options: &Options) -> io::Result<(Store, Option<Tally>)> {
        if let Some(store) = self.store()? {
            return Ok((store, None));
        }
        let store = Store::temporary()?;
        let tally = store.load_for(self, options)?;
        Ok((store, Some(tally)))
    }
}
