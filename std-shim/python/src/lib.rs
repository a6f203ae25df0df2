//! The native part of the Python package. `python/robotgate/_native.pyi` has its types.

#![forbid(unsafe_code)]

mod agent;
mod analysis;
mod cache;
mod client;
mod convert;
mod exchange;
mod filter;
mod lint;
mod origin;
mod pacer;
mod page;
mod protego;
mod responses;
mod robots;
mod rules;
mod scan;
mod sitemap;
mod source;
mod store;
mod verdict;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "this is Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::{
        agent::{Agent, crawlers},
        cache::{Answer, Cache, Refresh},
        client::{Client, Crawl, Task, Visit, VisitError},
        exchange::Request,
        filter::{Judge, add_reports},
        origin::robots_url,
        pacer::Pacer,
        page::Page,
        protego::Protego,
        responses::responses,
        robots::Robots,
        rules::{Rules, check},
        scan::{scan, summary},
        sitemap::{Entry, LeftOut, Reader, SitemapError, Walk},
        source::ArchiveError,
        store::{add_to_store, family, records},
        verdict::Verdict,
    };
}
