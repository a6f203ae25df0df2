//! A sound archive gives back what was put in, and any other is read to its end and scanned.
//!
//! Each input is read twice: as an archive, and as the plan of one to build and then damage.

#![no_main]

#[path = "../../std-shim/tests/warc/archive.rs"]
#[expect(dead_code, reason = "only some of the builders are needed")]
mod archive;

use arbitrary::{Arbitrary, Unstructured};
use robotgate::Agent;
use robotgate::scan::{Input, Scanner};

use self::archive::{Drip, gzip, inputs, read, response};

#[derive(Arbitrary, Debug)]
struct Plan<'a> {
    packing: Packing,
    damage: [Option<(u16, u8, &'a [u8])>; 2],
    exchanges: Vec<Exchange<'a>>,
}

#[derive(Arbitrary, Debug)]
enum Packing {
    Plain,
    EachRecord,
    Whole,
}

#[derive(Arbitrary, Debug)]
struct Exchange<'a> {
    site: u8,
    status: u16,
    redirect: u8,
    is_gzipped: bool,
    is_chunked: bool,
    body: &'a [u8],
}

impl Exchange<'_> {
    fn status(&self) -> u16 {
        200 + self.status % 400
    }

    fn record(&self) -> Vec<u8> {
        let url = |site: u8| format!("https://{}.example/robots.txt", site % 8);
        let mut head = format!("{} X\r\nLocation: {}", self.status(), url(self.redirect));
        let mut body = self.body.to_vec();
        if self.is_gzipped {
            head += "\r\nContent-Encoding: gzip";
            body = gzip(body);
        }
        if self.is_chunked {
            head += "\r\nTransfer-Encoding: chunked";
            let frame =
                |it: &[u8]| [format!("{:x}\r\n", it.len()).as_bytes(), it, b"\r\n"].concat();
            body = body.chunks(20).chain([&[][..]]).flat_map(frame).collect();
        }
        response(&url(self.site), &head, body)
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    scan(data);

    let Ok(mut plan) = Plan::arbitrary_take_rest(Unstructured::new(data)) else { return };
    plan.exchanges.truncate(8);
    // With no digest, a body that ends in a record is the very bytes that a false length leaves.
    plan.exchanges.retain(|it| !it.body.windows(5).any(|five| five == b"WARC/"));
    // An archive with no record is an error.
    if plan.exchanges.is_empty() {
        return;
    }
    let records = plan.exchanges.iter().map(Exchange::record);
    let mut archive = match plan.packing {
        Packing::Plain => records.flatten().collect(),
        Packing::EachRecord => records.flat_map(gzip).collect(),
        Packing::Whole => gzip(records.flatten().collect::<Vec<_>>()),
    };
    for (responses, errors) in [read(&archive[..]), read(Drip(&archive))] {
        let found: Vec<_> = responses.iter().map(|it| (it.status(), it.body())).collect();
        let written: Vec<_> = plan.exchanges.iter().map(|it| (it.status(), it.body)).collect();
        assert_eq!((found, errors), (written, vec![]), "{plan:?}");
    }

    for (at, cut, inserted) in plan.damage.into_iter().flatten() {
        let start = usize::from(at) % (archive.len() + 1);
        let end = archive.len().min(start + usize::from(cut));
        archive.splice(start..end, inserted.iter().copied());
    }
    scan(&archive);
});

fn scan(archive: &[u8]) {
    let scanner = Scanner::new().with_agent("*", &Agent::ANY);
    let mut input = Input::archive("fuzzed", archive);
    let (mut captures, mut last_offset) = (0, 0);
    while let Some(capture) = input.next_capture() {
        match capture {
            Ok(capture) => {
                captures += 1;
                assert_eq!(scanner.rows(&capture).len(), 1);
            }
            Err(damage) => {
                let offset = damage.offset.unwrap();
                assert!((last_offset..=archive.len() as u64).contains(&offset), "{damage}");
                last_offset = offset;
            }
        }
    }
    let (shares, _) = scanner.summarize(inputs(&[archive.into()]).on_damage(|_| Ok(()))).unwrap();
    assert!(shares[0].blocked <= shares[0].sites && shares[0].sites <= captures.max(1));
}
