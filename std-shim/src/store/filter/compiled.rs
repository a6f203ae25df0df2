//! A compiled filter's file, and how a site is found in it.
//!
//! | part | holds |
//! |---|---|
//! | header | the magic, the format, where the table starts, how many buckets hashes choose from, and how many there are |
//! | records | first the [`Heading`] in JSON, and then [digests](super::digest) and histories |
//! | table | buckets of slots, each with 72 bits of an origin's hash and a 40-bit *value* |
//!
//! A value is the offset of a record, or a small number that is a [`Standing`] by itself. A history is
//! [`HISTORY`], and then for each value the date from which it held. Numbers are little-endian. The
//! header, each record and each bucket end or start with a CRC-32 that covers their offset too.
//!
//! An origin is in the bucket that the other bits of its hash choose, or if that is full, in the next.
//! So a look-up is at most one short read. The file is not mapped, since a cut one would then kill the process.

use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::{io, ptr};

use robotgate_core::matching::COMPILED_MAGIC;
use serde::{Deserialize, Serialize};
use siphasher::sip128::SipHasher13;

use super::digest::{Digest, take_number};
use super::judge::{Lent, Sites};
use super::policy::Policy;
use super::report::Provenance;
use super::{Digester, Digests};
use crate::store::date::Date;
use crate::store::error::Fault;
use crate::store::resolve::{Site, Standing};

pub(super) const FORMAT: u32 = 1;
pub(super) const HEADER_LEN: usize = 40;

pub(super) const BUCKET_LEN: usize = 256;
pub(super) const SLOTS: usize = 18;
pub(super) const PRINT_LEN: usize = 9;
pub(super) const VALUE_LEN: usize = 5;
pub(super) const SLOT_LEN: usize = PRINT_LEN + VALUE_LEN;

/// The top bit of a value, which marks a digest that is worth keeping ready in memory.
pub(super) const IS_LARGE: u64 = 1 << (8 * VALUE_LEN - 1);

/// The first byte of a history. No digest starts so.
pub(super) const HISTORY: u8 = 0xFF;

/// The standings that need no record, by their values. An unknown origin has no slot, and an empty slot has 0.
pub(super) const STANDINGS: [Standing; 4] =
    [Standing::Unknown, Standing::AllowAll, Standing::Outage, Standing::Broken];

/// Records come in the order in which they were first needed, so these first bytes hold nearly all
/// that are common. They are kept in memory.
const COMMON_LEN: u64 = 1 << 20;

/// How much is read for a record whose length is not known yet.
const FIRST_READ: u64 = 768;

/// Copying a gap of this many bytes costs about as much as another read.
const MAX_GAP: u64 = 4096;
const MAX_READ: u64 = 64 << 10;

/// What the file was compiled for, and from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Heading {
    pub(super) policy: Policy,
    pub(super) store: Provenance,
}

/// An open file.
#[derive(Debug)]
pub(super) struct Compiled {
    pub(super) path: PathBuf,
    pub(super) heading: Heading,
    records: Records,
    buckets: u64,
    len: u64,
}

#[derive(Debug)]
struct Records {
    file: File,
    common: Box<[u8]>,
    /// Where the table starts.
    end: u64,
    salt: u64,
}

/// Where an origin belongs in any table, as a share of 2⁶⁴, and what tells it from the others there.
///
/// The hash is keyed by the store's identity, so that no name can be chosen beforehand to collide.
pub(super) fn hash(origin: &str, store: &Provenance) -> (u64, [u8; PRINT_LEN]) {
    let key = store.identity.as_bytes().first_chunk().unwrap_or(&[0; 16]);
    let hash = SipHasher13::new_with_key(key).hash(origin.as_bytes());
    let (place, rest) = (hash.h1.to_le_bytes(), hash.h2.to_le_bytes());
    (hash.h1, std::array::from_fn(|at| rest.get(at).copied().unwrap_or(place[0])))
}

pub(super) fn bucket_of(place: u64, buckets: u64) -> u64 {
    ((u128::from(place) * u128::from(buckets)) >> 64).try_into().unwrap_or_default()
}

pub(super) fn checksum(offset: u64, bytes: &[u8]) -> [u8; 4] {
    let mut hasher =
        crc32fast::Hasher::new_with_initial((offset % 0xFFFF_FFFF).try_into().unwrap_or(0));
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

/// What the checksums after this heading add to their offsets, so that if another file is copied
/// over an open one, none of it passes.
pub(super) fn salt(heading: &[u8]) -> u64 {
    crc32fast::hash(heading).into()
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn damaged(part: &str, offset: u64) -> Fault {
    Fault::Damaged(format!("the {part} at byte {offset} has changed"))
}

impl Compiled {
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let (file, mut header) = (File::open(path)?, [0; HEADER_LEN]);
        let len = file.metadata()?.len();
        read_at(&file, &mut header, 0)?;
        let fields = header.strip_prefix(COMPILED_MAGIC).ok_or(Fault::NotCompiled)?;
        let [format, end, buckets] = [0..4, 4..10, 10..15].map(|range| number(&fields[range]));
        let (covered, sum) = header.split_at(HEADER_LEN - 4);
        if format > FORMAT.into() {
            return Err(Fault::NewerFormat(format.try_into().unwrap_or(i32::MAX)));
        } else if checksum(0, covered) != sum {
            return Err(damaged("header", 0));
        } else if end + number(&fields[15..20]) * BUCKET_LEN as u64 != len {
            return Err(Fault::Damaged("it is cut short, or has grown".into()));
        }
        let mut common = vec![0; end.min(COMMON_LEN).try_into().unwrap_or_default()];
        read_at(&file, &mut common, 0)?;
        let (mut records, mut buffer) =
            (Records { file, common: common.into(), end, salt: 0 }, Vec::new());
        let json = records.get(HEADER_LEN as u64, &mut buffer)?;
        let heading;
        (heading, records.salt) = (serde_json::from_slice(json), salt(json));
        let heading = heading.map_err(|error| Fault::Damaged(error.to_string()))?;
        Ok(Self { path: path::absolute(path)?, heading, records, buckets, len })
    }

    /// The value of each origin, or 0. The table is read in order, and near buckets at one go.
    pub(super) fn values<'a>(
        &self,
        origins: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<u64>, Fault> {
        let home = |place| self.records.end + bucket_of(place, self.buckets) * BUCKET_LEN as u64;
        let hashes = origins.map(|it| hash(it, &self.heading.store));
        let mut order: Vec<_> =
            hashes.zip(0_u32..).map(|(it, at)| (home(it.0), it.1, at)).collect();
        order.sort_unstable_by_key(|it| it.0);
        let (mut values, mut bytes) = (vec![0; order.len()], Vec::new());
        let (mut start, mut len) = (0, 0);
        for (turn, &(first, print, index)) in order.iter().enumerate() {
            for offset in (first..self.len).step_by(BUCKET_LEN) {
                if !(start..start + len as u64).contains(&offset) {
                    let mut last = offset;
                    for &(next, ..) in &order[turn + 1..] {
                        if next > (last + MAX_GAP).min(offset + MAX_READ) {
                            break;
                        }
                        last = last.max(next);
                    }
                    // The last origin may have spilled into the next bucket.
                    let end = self.len.min(last + 2 * BUCKET_LEN as u64);
                    (start, len) = (offset, (end - offset).try_into().unwrap_or_default());
                    bytes.resize(bytes.len().max(len), 0);
                    read_at(&self.records.file, &mut bytes[..len], start)?;
                }
                let bucket =
                    &bytes[(offset - start).try_into().unwrap_or_default()..][..BUCKET_LEN];
                let (slots, sum) = bucket.split_at(SLOTS * SLOT_LEN);
                if checksum(offset + self.records.salt, slots) != sum {
                    return Err(damaged("bucket", offset));
                }
                let ends_search = |slot: &&[u8; SLOT_LEN]| {
                    slot[..PRINT_LEN] == print || slot[PRINT_LEN..] == [0; VALUE_LEN]
                };
                if let Some(slot) = slots.as_chunks().0.iter().find(ends_search) {
                    values[index as usize] = number(&slot[PRINT_LEN..]);
                    break;
                }
            }
        }
        Ok(values)
    }
}

impl Records {
    /// The content of the record at `offset`, which has a checksum and a length before it.
    fn get<'a>(&'a self, offset: u64, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], Fault> {
        /// Where the content starts and ends.
        fn span(record: &[u8]) -> Option<(usize, usize)> {
            let mut rest = record.get(4..)?;
            let len = take_number(&mut rest)?;
            Some((record.len() - rest.len(), (record.len() - rest.len()).checked_add(len)?))
        }
        let is_whole = |record: &&[u8]| span(record).is_some_and(|(_, end)| end <= record.len());
        let common = offset.try_into().ok().and_then(|at: usize| self.common.get(at..));
        let record = if let Some(record) = common.filter(is_whole) {
            record
        } else {
            let read = |buffer: &mut Vec<u8>, len: u64| {
                let len = len.min(self.end.saturating_sub(offset));
                buffer.resize(len.try_into().unwrap_or_default(), 0);
                read_at(&self.file, buffer, offset)
            };
            read(buffer, FIRST_READ)?;
            // A damaged length must not cost more memory than any record can.
            let len = span(buffer).map_or(0, |(_, end)| end.min(1 << 30));
            if len > buffer.len() {
                read(buffer, len as u64)?;
            }
            buffer
        };
        let is_sound = |&(_, end): &(usize, usize)| {
            record.get(4..end).is_some_and(|rest| checksum(offset + self.salt, rest) == record[..4])
        };
        let (start, end) =
            span(record).filter(is_sound).ok_or_else(|| damaged("record", offset))?;
        Ok(&record[start..end])
    }
}

/// Looks sites up for one thread. It keeps the last, which the next URL may well need too.
pub(super) struct InFile<'a> {
    compiled: &'a Compiled,
    digester: &'a Digester,
    digests: &'a Digests,
    /// An origin whose value has been looked up.
    pub(super) known: (&'a str, u64),
    /// The value whose record is in `content` or `large`, or 0.
    value: u64,
    content: Vec<u8>,
    large: Option<Arc<Digest>>,
    buffer: Vec<u8>,
}

impl<'a> InFile<'a> {
    pub(super) fn new(
        compiled: &'a Compiled,
        digester: &'a Digester,
        digests: &'a Digests,
    ) -> Self {
        let (known, content, buffer) = Default::default();
        Self { compiled, digester, digests, known, value: 0, content, large: None, buffer }
    }

    fn load(&mut self, value: u64) -> Result<(), Fault> {
        if self.value == value {
            return Ok(());
        }
        (self.value, self.large) = (0, None);
        self.content.clear();
        let (records, id) = (&self.compiled.records, value.cast_signed());
        if value & IS_LARGE == 0 {
            self.content.extend_from_slice(records.get(value, &mut self.buffer)?);
        } else {
            self.large = self.digests.get(&id);
            if self.large.is_none() {
                let content = records.get(value - IS_LARGE, &mut self.buffer)?;
                let digest = self.large.insert(self.digester.keep(content, None).into());
                self.digests.insert(id, Arc::clone(digest));
            }
        }
        self.value = value;
        Ok(())
    }
}

impl Sites for InFile<'_> {
    fn site(&mut self, origin: &str, at: Date) -> Result<Site, Fault> {
        let is_known = ptr::eq(self.known.0, origin);
        let mut value =
            if is_known { self.known.1 } else { self.compiled.values([origin].into_iter())?[0] };
        if value >= HEADER_LEN as u64 {
            self.load(value)?;
            if let [HISTORY, entries @ ..] = &self.content[..] {
                let entries = entries.as_chunks::<{ 8 + VALUE_LEN }>().0;
                let mut begun = entries.iter().filter(|it| number(&it[..8]).cast_signed() <= at.0);
                value = begun.next_back().map_or(0, |it| number(&it[8..]));
            }
        }
        let small = STANDINGS.get(value.try_into().unwrap_or(usize::MAX)).copied();
        Ok(Site { standing: small.unwrap_or(Standing::Rules(value.cast_signed())), source: None })
    }

    fn digest(&mut self, id: i64) -> Result<Lent<'_>, Fault> {
        self.load(id.cast_unsigned())?;
        Ok(self
            .large
            .as_ref()
            .map_or((&self.content, &[], None), |it| (&it.bytes, &it.large, None)))
    }
}

/// Fills `buffer`. Threads can do so at once, since each read names its place.
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> Result<(), Fault> {
    #[cfg(unix)]
    let outcome = std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset);
    #[cfg(windows)]
    let outcome = std::os::windows::fs::FileExt::seek_read(file, buffer, offset).and_then(|len| {
        if len == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    });
    outcome.map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Fault::Damaged("it is cut short".into()),
        _ => error.into(),
    })
}
