//! Reaches all of parsing, streaming and checking with unknown inputs. It is linked, and never run.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(not(target_os = "none"))]
fn main() {
    panic!("this program is for a Cortex-M0: run `cargo xtask firmware`");
}

#[cfg(target_os = "none")]
mod program {
    use core::hint::black_box;

    use robotgate_core::{
        Agent, Document, Options, PreparedUrl, Stream, Table, TableStorage, Terms, Verdict,
        check_with,
    };

    #[cortex_m_rt::entry]
    fn main() -> ! {
        let (text, url): (&[u8], &[u8]) = black_box((&[], &[]));
        let (agent, options) = black_box((Agent::ANY, Options::new()));
        let url = PreparedUrl::new_with(url, black_box(options).dialect());

        keep(Agent::new(black_box("")));
        keep(black_box(agent).or(black_box("")));
        agent.names().for_each(keep);
        explain(check_with(text, &agent, url, &options));
        explain(Table::<8>::parse_with(text, &agent, &options).check(url));
        explain(black_box(TableStorage::<8>::new()).parse_with(text, &agent, &options).check(url));
        list(&Document::new_with(text, &options), &agent);
        stream(black_box(&mut []), text, &agent, &options, url);

        #[cfg(feature = "stray-panic")]
        keep(text[0]);

        robotgate_firmware::finish(true)
    }

    fn stream(buffer: &mut [u8], chunk: &[u8], agent: &Agent, options: &Options, url: PreparedUrl) {
        let Ok(mut stream) = Stream::new_with(buffer, agent, options) else { return };
        while !stream.is_done() {
            stream.feed(black_box(chunk), |sitemap| keep(sitemap));
        }
        let kept = black_box(stream).finish(|sitemap| keep(sitemap));
        explain(kept.check(url));
        read_terms(&kept.terms(), url);
    }

    fn list(document: &Document<'_>, agent: &Agent) {
        keep((document.is_html(), document.selection(agent)));
        document.sitemaps().for_each(keep);
        document.lines().for_each(keep);
        document.records_for(agent).for_each(|record| keep(record.parsed()));
    }

    fn read_terms(terms: &Terms<'_>, url: PreparedUrl) {
        keep((terms.crawl_delay(), terms.request_rate(), terms.permits(black_box(""), url)));
        terms.visit_times().for_each(keep);
    }

    fn explain(verdict: Verdict<'_>) {
        keep((verdict.is_allowed(), verdict.reason().as_str(), verdict.rule(), verdict.line()));
    }

    /// Makes the optimiser compute `value`.
    fn keep<T>(value: T) {
        black_box(value);
    }
}
