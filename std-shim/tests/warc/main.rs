//! Tests of the `warc` feature, on archives that they build.

#![cfg(feature = "warc")]

mod archive;
mod bodies;
mod compiled;
mod damage;
mod digests;
mod durability;
mod opt_outs;
mod records;
mod revisits;
mod scan;
mod store;
