//! The dates of captures, and of the rows that are judged by them.

use std::str::FromStr;
use std::{error, fmt};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

use crate::text;

/// How many parts a second has.
const PARTS: i64 = 10_000;

/// A moment in UTC. It is read from ISO 8601, and displays as `2025-12-04T21:22:35Z`.
///
/// Text with no offset is taken as UTC. A day or a second stands for its end, so that
/// `2025-12-04` takes in all that was captured on that day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Date(
    /// Its digits, padded to 18: `202512042122350000`. A capture with no date has 0.
    pub(crate) i64,
);

/// Some text is not a date. The message quotes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DateError(String);

impl Date {
    /// Later than any capture.
    pub const LATEST: Self = Self(i64::MAX);

    /// The end of a second that is counted from 1970, within the years 0 to 9999.
    pub fn from_unix(seconds: i64) -> Self {
        let seconds = seconds.clamp(-62_167_219_200, Timestamp::MAX.as_second());
        let time = Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX);
        Self(Self::of(Offset::UTC.to_datetime(time)).0 + PARTS - 1)
    }

    /// The start of the second that it is in.
    pub(crate) const fn rounded_down(self) -> Self {
        Self(self.0 / PARTS * PARTS)
    }

    pub(crate) fn to_unix(self) -> Option<i64> {
        let time = format!("{self}").parse::<Timestamp>().ok()?;
        Some(time.as_second())
    }

    pub(crate) const fn day(self) -> i64 {
        self.0 / (1_000_000 * PARTS)
    }

    /// The first and last moments that `text` stands for.
    pub(crate) fn span(text: &str) -> Result<[Self; 2], DateError> {
        let read = || {
            let pieces = Pieces::parse(text.trim()).ok()?;
            let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
            let utc = match pieces.to_numeric_offset() {
                Some(offset) => Offset::UTC.to_datetime(offset.to_timestamp(local).ok()?),
                None => pieces.time_zone_annotation().is_none().then_some(local)?,
            };
            let length = match pieces.time() {
                None => 235_959 * PARTS + PARTS - 1,
                Some(time) => i64::from(time.subsec_nanosecond() == 0) * (PARTS - 1),
            };
            (utc.year() >= 0).then(|| [Self::of(utc), Self(Self::of(utc).0 + length)])
        };
        read().ok_or_else(|| DateError(text.chars().take(60).collect()))
    }

    fn of(time: DateTime) -> Self {
        let pairs = [time.month(), time.day(), time.hour(), time.minute(), time.second()];
        let digits =
            pairs.iter().fold(i64::from(time.year()), |all, &it| all * 100 + i64::from(it));
        Self(digits * PARTS + i64::from(time.subsec_nanosecond()) * PARTS / 1_000_000_000)
    }
}

impl FromStr for Date {
    type Err = DateError;

    fn from_str(text: &str) -> Result<Self, DateError> {
        Self::span(text).map(|[_, end]| end)
    }
}

impl TryFrom<String> for Date {
    type Error = DateError;

    fn try_from(text: String) -> Result<Self, DateError> {
        text.parse()
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.to_string()
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [month, day, hour, minute, second] =
            [12, 10, 8, 6, 4].map(|place| self.0 / 10_i64.pow(place) % 100);
        let year = self.0 / 10_i64.pow(14);
        write!(f, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
    }
}

impl fmt::Display for DateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not an ISO 8601 date, such as 2025-12-04", text::escape(&self.0))
    }
}

impl error::Error for DateError {}
