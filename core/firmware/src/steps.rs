//! The steps of streaming the host's `robots.txt`.
//!
//! Each is a function of its own, so that its stack is given back before the next.

use core::hint::black_box;
use core::mem::MaybeUninit;

use robotgate_core::{Agent, Kept, Options, Stream};

use crate::host::{self, File};

/// All that a program lends to a stream, or keeps of its result.
#[derive(Debug)]
pub struct Streaming {
    chunk: [u8; 64],
    buffer: [u8; 4096],
    stream: MaybeUninit<Option<Stream<'static>>>,
    kept: MaybeUninit<Kept<'static>>,
}

impl Streaming {
    /// Before any file.
    pub const EMPTY: Self = Self {
        chunk: [0; _],
        buffer: [0; _],
        stream: MaybeUninit::uninit(),
        kept: MaybeUninit::uninit(),
    };

    /// Reads the file, and prints its sitemaps.
    pub fn run(
        &'static mut self,
        agent: &Agent,
        options: &Options,
    ) -> Option<&'static Kept<'static>> {
        let stream = self.stream.write(None);
        download(stream, &mut self.buffer, &mut self.chunk, agent, options)?;
        keep(&mut self.kept, stream)
    }
}

/// Makes the agent, from a name that the optimiser cannot see.
#[inline(never)]
pub fn name_agent(place: &mut MaybeUninit<Agent>) -> Option<&Agent> {
    let Ok(agent) = Agent::ANY.or(black_box("ExampleBot")) else { return None };
    Some(place.write(agent))
}

/// Prints what an entry point said.
pub fn report(entry_point: &str, is_allowed: bool) {
    host::report(entry_point, if is_allowed { b"allow" } else { b"disallow" });
}

#[inline(never)]
fn download<'b>(
    place: &mut Option<Stream<'b>>,
    buffer: &'b mut [u8],
    chunk: &mut [u8],
    agent: &Agent,
    options: &Options,
) -> Option<()> {
    let mut file = File::open(c"robots.txt")?;
    *place = Stream::new_with(buffer, agent, options).ok();
    while let chunk @ [_, ..] = file.read(chunk)? {
        place.as_mut()?.feed(chunk, report_sitemap);
    }
    Some(())
}

#[inline(never)]
fn keep<'p, 'b>(
    place: &'p mut MaybeUninit<Kept<'b>>,
    stream: &mut Option<Stream<'b>>,
) -> Option<&'p Kept<'b>> {
    Some(place.write(stream.take()?.finish(report_sitemap)))
}

fn report_sitemap(url: &[u8]) {
    host::report("sitemap", url);
}
