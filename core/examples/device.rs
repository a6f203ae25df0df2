//! A small device's day: fetch in chunks, decide, store only what is new, and reboot.
//!
//! Only the printing and the error type need `std`. `core/c/examples/device.c` is the same in C.

use std::error::Error;

use robotgate_core::Agent;
use robotgate_core::fetch::{Download, Failure, Policy, Site};
use robotgate_core::origin::Origin;

/// Flash is erased by the page, and written by the granule.
const PAGE: usize = 2048;
const GRANULE: usize = 8;
const ERASED: [u8; PAGE] = [0xFF; PAGE];

const HALF_A_DAY: u64 = 12 * 3600;

fn main() -> Result<(), Box<dyn Error>> {
    // Flash is all that outlasts a reboot.
    let mut flash = [ERASED; 2];
    let writes = boot(&mut flash, 1000)? + boot(&mut flash, 1000 + HALF_A_DAY)?;
    println!("writes to flash:\n{writes}");
    Ok(())
}

/// Runs for half a day, and returns how often it wrote to flash.
fn boot([first, second]: &mut [[u8; PAGE]; 2], start: u64) -> Result<u32, Box<dyn Error>> {
    let blank = Site::new(Origin::of("https://example.com/")?, &Agent::new("ExampleBot")?);
    let is_in_first = { blank }.load(first).is_ok();
    let (mut page, mut spare) = if is_in_first { (first, second) } else { (second, first) };
    let mut site = blank;
    println!("{}", if site.load(page).is_ok() { "loaded" } else { "nothing stored" });

    let (mut buffer, mut writes) = ([0; PAGE], 0);
    for now in (start..start + HALF_A_DAY).step_by(60) {
        if !site.state().is_due(now) {
            continue;
        }
        let mut download = Download::new(&site, &mut buffer, Policy::new())?;
        let mut result = get(&mut download);
        while result.is_ok() && download.follow() {
            result = get(&mut download);
        }
        let record = download.finish(result, now, |_sitemap| {});
        if site.renew(record) {
            continue;
        }
        // The old record goes only once the new one has been read back, so a power cut leaves one whole.
        let len = record.len().next_multiple_of(GRANULE);
        erase_if_used(spare);
        spare[..len].copy_from_slice(&buffer[..len]);
        { blank }.load(spare)?;
        erase_if_used(page);
        (page, spare, writes) = (spare, page, writes + 1);
        site = blank;
        site.load(page)?;
    }
    for path in ["/hats", "/cart"] {
        println!("{path} is {}", if site.is_allowed(path) { "allowed" } else { "disallowed" });
    }
    Ok(writes)
}

fn erase_if_used(page: &mut [u8; PAGE]) {
    if *page != ERASED {
        *page = ERASED;
    }
}

/// Stands in for an HTTP client.
fn get(download: &mut Download<'_, '_>) -> Result<(), Failure> {
    match download.url() {
        b"https://example.com/robots.txt" => {
            download.status(301);
            download.header("Location", "//www.example.com/robots.txt");
        }
        b"https://www.example.com/robots.txt" => {
            download.status(200);
            download.header("Cache-Control", "max-age=0");
            for chunk in ["User-agent: *\nDisal", "low: /cart\n"] {
                download.feed(chunk, |_sitemap| {});
            }
        }
        _ => return Err(Failure::Dns),
    }
    Ok(())
}
