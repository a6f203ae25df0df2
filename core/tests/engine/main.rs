//! The engine, through core's public API.

mod agents;
mod allocation;
mod cases;
mod columns;
mod records;
mod shared;
mod stream;
mod table;
mod terms;
mod verdicts;
