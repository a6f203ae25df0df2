//! Loads archives into a store.

use std::io;

use robotgate_core::Options;

use super::input::Capture;
use super::inputs::{Inputs, Item, Reading};
use super::tally::Tally;
use crate::store::{Choices, Filter, Store};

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
    /// A filter on the store or compiled file that is the only input, or else on a temporary store
    /// of the inputs, with the tally of reading those.
    #[doc(hidden)]
    pub fn into_filter(mut self, choices: &Choices) -> io::Result<(Filter, Option<Tally>)> {
        if let Some(filter) =
            self.only_file().map(|it| choices.open_compiled(&it)).transpose()?.flatten()
        {
            return Ok((filter, None));
        }
        choices.ensure_crawlers()?;
        let (store, tally) = if let Some(store) = self.store()? {
            (store, None)
        } else {
            let store = Store::temporary()?;
            let tally = store.load_for(self, &choices.options)?;
            (store, Some(tally))
        };
        Ok((choices.apply(Filter::new(store)), tally))
    }
}
