//! Writes a [compiled filter](super::compiled), in memory that hardly grows with the store.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use robotgate_core::matching::COMPILED_MAGIC;
use siphasher::sip128::SipHasher13;

use super::compiled::{
    self, BUCKET_LEN, FORMAT, HEADER_LEN, HISTORY, Heading, IS_LARGE, SLOT_LEN, SLOTS, STANDINGS,
    VALUE_LEN, bucket_of, checksum,
};
use super::digest::{Digester, LARGE, push_number};
use crate::store::date::Date;
use crate::store::error::{Error, Fault};
use crate::store::file::Store;
use crate::store::resolve::{Resolver, Standing};

/// Of a bucket's slots, how many are used on average. More would spill into the next too often.
const LOAD: u64 = 14;

/// Slots are sorted in this many parts, which wait in temporary files.
const PARTS: usize = 32;

/// How many records are remembered so as not to repeat them. The common ones come early.
const MAX_REMEMBERED: usize = 3_000_000;

/// An origin's place, big-endian so that it sorts, and its slot.
type Placed = [u8; 8 + SLOT_LEN];

/// The file so far.
struct Writer<'a> {
    out: BufWriter<&'a File>,
    len: u64,
    salt: u64,
    /// The offset of each record, by its hash.
    offsets: HashMap<(u64, u64), u64>,
    /// The value for each of the store's bodies, or 0 if it has not been needed yet.
    bodies: Vec<u64>,
    hasher: SipHasher13,
}

/// The new file takes the place of any old one only once it is whole.
pub(super) fn compile(
    store: &Store,
    digester: &Digester,
    heading: &Heading,
    path: &Path,
) -> Result<(), Error> {
    let at_path = |error: io::Error| Error::of_compiled(path, Fault::Unwritable(error));
    let mut start = Vec::new();
    let old = File::open(path)
        .and_then(|it| it.take(COMPILED_MAGIC.len() as u64).read_to_end(&mut start));
    if (path.exists() && !path.is_file())
        || (old.is_ok_and(|len| len > 0) && start != COMPILED_MAGIC)
    {
        return Err(at_path(io::Error::other("it would replace a file that holds something else")));
    }
    let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let draft = builder.tempfile_in(folder).map_err(at_path)?;
    let new_part = |_| tempfile::tempfile_in(folder).map(BufWriter::new);
    let mut parts: Vec<_> = (0..PARTS).map(new_part).collect::<Result<_, _>>().map_err(at_path)?;

    let (mut writer, mut count) = (Writer::new(draft.as_file(), heading).map_err(at_path)?, 0);
    store.walk(
        (heading.policy.as_of.unwrap_or(Date::LATEST), heading.policy.options),
        |resolver, origin| {
            let value = writer.origin(resolver, digester, origin)?;
            Ok((value > 0).then(|| (compiled::hash(origin, &heading.store), value)))
        },
        |found| {
            let Some(((place, print), value)) = found else { return Ok(()) };
            let part = &mut parts[usize::from(place.to_be_bytes()[0]) * PARTS / 256];
            count += 1;
            let placed = [&place.to_be_bytes()[..], &print, &value.to_le_bytes()[..VALUE_LEN]];
            placed.iter().try_for_each(|bytes| part.write_all(bytes)).map_err(at_path)
        },
    )?;
    writer.finish(parts, count).map_err(at_path)?;
    draft.persist(path).map(drop).map_err(|failure| at_path(failure.error))
}

impl<'a> Writer<'a> {
    fn new(file: &'a File, heading: &Heading) -> io::Result<Self> {
        let (out, (offsets, bodies)) =
            (BufWriter::with_capacity(1 << 16, file), Default::default());
        let key = heading.store.identity.as_bytes().first_chunk().unwrap_or(&[0; 16]);
        let mut writer =
            Self { out, len: 0, salt: 0, offsets, bodies, hasher: SipHasher13::new_with_key(key) };
        writer.append(&[0; HEADER_LEN])?;
        let json = serde_json::to_vec(heading)?;
        writer.record(&json)?;
        writer.salt = compiled::salt(&json);
        Ok(writer)
    }

    /// The value of `origin`, which is a history if its standing has changed.
    fn origin(
        &mut self,
        resolver: &mut Resolver<'_>,
        digester: &Digester,
        origin: &str,
    ) -> Result<u64, Fault> {
        let mut history = Vec::<(Date, u64)>::new();
        for date in resolver.turning_points(origin)? {
            let value = match resolver.site(origin, date)?.standing {
                Standing::Rules(id) => self.body(resolver, digester, id)?,
                standing => small_value(standing),
            };
            if history.last().is_none_or(|last| last.1 != value) {
                history.push((date, value));
            }
        }
        if let [(_, only)] = history[..] {
            return Ok(only);
        }
        let entry = |(date, value): &(Date, u64)| {
            date.0.to_le_bytes().into_iter().chain(value.to_le_bytes().into_iter().take(VALUE_LEN))
        };
        let content: Vec<_> = [HISTORY].into_iter().chain(history.iter().flat_map(entry)).collect();
        self.record(&content).map_err(Fault::Unwritable)
    }

    fn body(
        &mut self,
        resolver: &Resolver<'_>,
        digester: &Digester,
        id: i64,
    ) -> Result<u64, Fault> {
        let place = usize::try_from(id).unwrap_or(usize::MAX);
        if let Some(&value @ 1..) = self.bodies.get(place) {
            return Ok(value);
        }
        let value = match &resolver.body(id, |file| digester.digest(file, false))?[..] {
            [0] => small_value(Standing::AllowAll),
            digest => {
                let offset = self.record(digest).map_err(Fault::Unwritable)?;
                offset | if digest.len() > LARGE { IS_LARGE } else { 0 }
            }
        };
        self.bodies.resize(self.bodies.len().max(place + 1), 0);
        self.bodies[place] = value;
        Ok(value)
    }

    /// The offset of a record with this content, which is added if it is new.
    fn record(&mut self, content: &[u8]) -> io::Result<u64> {
        let (key, offset) = (self.hasher.hash(content).as_u64(), self.len);
        if let Some(&known) = self.offsets.get(&key) {
            return Ok(known);
        } else if offset >= IS_LARGE {
            return Err(io::ErrorKind::FileTooLarge.into());
        } else if self.offsets.len() < MAX_REMEMBERED {
            self.offsets.insert(key, offset);
        }
        let mut record = Vec::with_capacity(content.len() + 4);
        push_number(&mut record, content.len());
        record.extend_from_slice(content);
        self.append(&checksum(offset + self.salt, &record))?;
        self.append(&record).map(|()| offset)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.len += bytes.len() as u64;
        self.out.write_all(bytes)
    }

    /// Writes the table of `count` slots, and then the header.
    fn finish(mut self, parts: Vec<BufWriter<File>>, count: u64) -> io::Result<()> {
        (self.offsets, self.bodies) = Default::default();
        // No bucket then straddles two pages.
        let padding = self.len.next_multiple_of(BUCKET_LEN as u64) - self.len;
        self.append(&vec![0; padding.try_into().unwrap_or_default()])?;
        let (start, buckets) = (self.len, count / LOAD + 1);
        let (mut slots, mut written, mut bytes) = (Vec::new(), 0, Vec::new());
        for part in parts {
            let mut file = part.into_inner()?;
            bytes.clear();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
            let all: &mut [Placed] = bytes.as_chunks_mut().0;
            all.sort_unstable();
            for (place, slot) in all.iter().filter_map(|it| it.split_first_chunk()) {
                let home = bucket_of(u64::from_be_bytes(*place), buckets);
                while written < home || slots.len() == SLOTS * SLOT_LEN {
                    self.end_bucket(&mut slots)?;
                    written += 1;
                }
                slots.extend_from_slice(slot);
            }
        }
        self.end_bucket(&mut slots)?;
        let (table_len, mut header) =
            ((self.len - start) / BUCKET_LEN as u64, COMPILED_MAGIC.to_vec());
        for (number, len) in [(FORMAT.into(), 4), (start, 6), (buckets, 5), (table_len, 5)] {
            header.extend_from_slice(&u64::to_le_bytes(number)[..len]);
        }
        header.extend(checksum(0, &header));
        self.out.rewind()?;
        self.out.write_all(&header)?;
        self.out.into_inner()?.sync_all()
    }

    fn end_bucket(&mut self, slots: &mut Vec<u8>) -> io::Result<()> {
        slots.resize(SLOTS * SLOT_LEN, 0);
        slots.extend(checksum(self.len + self.salt, slots));
        self.append(slots).map(|()| slots.clear())
    }
}

fn small_value(standing: Standing) -> u64 {
    STANDINGS.iter().position(|it| *it == standing).unwrap_or(0) as u64
}
