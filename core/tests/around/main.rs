//! What surrounds the file: its scope, fetching it, and page tags.

mod expiry;
mod fetch;
mod origin;
mod pace;
mod site;
mod tags;
