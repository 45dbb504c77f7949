//! Points in time, as certificates and people write them.

use core::fmt;
use core::str::FromStr;

use super::{GENERALIZED_TIME, Reader, UTC_TIME};
use crate::{Error, Result};

const DAY: i64 = 86_400;
/// From 0000-01-01 to 1970-01-01.
const DAYS_BEFORE_UNIX: i64 = 719_528;

/// A whole second in UTC, from the year 0 to 9999.
///
/// It displays as in `2024-01-31T12:00:00Z`, and parses from RFC 3339 or from a date, which means
/// its first second. The library never reads a clock: the present is
/// `Time::try_from(SystemTime::now())`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

/// The days of the Gregorian calendar before this year. The year 0 is a leap year.
const fn days_before(year: i64) -> i64 {
    365 * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400
}

fn month_lengths(year: i64) -> [i64; 12] {
    let february = days_before(year + 1) - days_before(year) - 337;
    [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

impl Time {
    /// The first second of the year 0.
    pub const MIN: Self = Self(-DAYS_BEFORE_UNIX * DAY);
    /// The last second of 9999, which in a certificate means that it never expires.
    pub const MAX: Self = Self((days_before(10_000) - DAYS_BEFORE_UNIX) * DAY - 1);

    /// The time that is so many seconds after the start of 1970, leap seconds apart.
    pub fn from_unix(seconds: i64) -> Result<Self> {
        if (Self::MIN.0..=Self::MAX.0).contains(&seconds) {
            return Ok(Self(seconds));
        }
        Err(Error::malformed("time", "its year is not from 0 to 9999"))
    }

    /// The seconds since the start of 1970, leap seconds apart.
    pub const fn unix(self) -> i64 {
        self.0
    }

    /// A later time, or an earlier one. It stops at [`MIN`](Self::MIN) and [`MAX`](Self::MAX).
    #[must_use]
    pub fn plus_seconds(self, seconds: i64) -> Self {
        Self(self.0.saturating_add(seconds)).clamp(Self::MIN, Self::MAX)
    }

    /// As [`plus_seconds`](Self::plus_seconds), in days.
    #[must_use]
    pub fn plus_days(self, days: i64) -> Self {
        self.plus_seconds(days.saturating_mul(DAY))
    }

    /// From the year, month, day, hour, minute and second at `offset` seconds east of UTC.
    fn from_fields(
        [year, month, day, hour, minute, second]: [i64; 6],
        offset: i64,
    ) -> Option<Self> {
        let lengths = month_lengths(year);
        let month = usize::try_from(month - 1).ok()?;
        if !(1..=*lengths.get(month)?).contains(&day) || hour > 23 || minute > 59 || second > 60 {
            return None;
        }
        let days = days_before(year) + lengths[..month].iter().sum::<i64>() + day - 1;
        // A leap second counts as the one before it.
        let clock = 3600 * hour + 60 * minute + second.min(59);
        Self::from_unix((days - DAYS_BEFORE_UNIX) * DAY + clock - offset).ok()
    }

    /// The year, month, day, hour, minute and second.
    pub(crate) fn fields(self) -> [i64; 6] {
        let (days, clock) = ((self.0 - Self::MIN.0) / DAY, self.0.rem_euclid(DAY));
        let mut year = days / 366;
        while days_before(year + 1) <= days {
            year += 1;
        }
        let (lengths, mut month, mut day) = (month_lengths(year), 0, days - days_before(year));
        while day >= lengths[month] {
            day -= lengths[month];
            month += 1;
        }
        let month = month as i64 + 1;
        [
            year,
            month,
            day + 1,
            clock / 3600,
            clock / 60 % 60,
            clock % 60,
        ]
    }

    /// The content of a UTCTime or a GeneralizedTime. Old certificates leave out the seconds or
    /// give a zone, and time-stamps have fractions, which are dropped.
    pub(crate) fn from_asn1(tag: u8, content: &[u8]) -> Option<Self> {
        let mut text = Text(content);
        let year = match tag {
            UTC_TIME => text
                .number(2)
                .map(|y| y + if y < 50 { 2000 } else { 1900 })?,
            GENERALIZED_TIME => text.number(4)?,
            _ => return None,
        };
        let [month, day, hour, minute] = [(); 4].map(|()| text.number(2));
        let second = text.number(2).unwrap_or(0);
        let fields = [year, month?, day?, hour?, minute?, second];
        Self::from_fields(fields, text.zone(b"")?)
    }

    fn from_rfc3339(text: &str) -> Option<Self> {
        let mut text = Text(text.trim().as_bytes());
        let [year, month, day] = [text.number(4)?, text.after(b"-")?, text.after(b"-")?];
        if text.0.is_empty() {
            return Self::from_fields([year, month, day, 0, 0, 0], 0);
        }
        let [hour, minute, second] = [text.after(b"Tt ")?, text.after(b":")?, text.after(b":")?];
        Self::from_fields([year, month, day, hour, minute, second], text.zone(b":")?)
    }
}

/// What is left of a written time.
struct Text<'a>(&'a [u8]);

impl Text<'_> {
    fn number(&mut self, len: usize) -> Option<i64> {
        let (digits, rest) = self.0.split_at_checked(len)?;
        let add = |sum, &digit| Some(10 * sum + i64::from(char::from(digit).to_digit(10)?));
        let number = digits.iter().try_fold(0, add)?;
        self.0 = rest;
        Some(number)
    }

    /// Takes the next character, if it is one of these.
    fn one_of(&mut self, characters: &[u8]) -> Option<u8> {
        let (&first, rest) =
            (self.0.split_first()).filter(|(first, _)| characters.contains(first))?;
        self.0 = rest;
        Some(first)
    }

    /// Two digits, after one of these separators.
    fn after(&mut self, separators: &[u8]) -> Option<i64> {
        self.one_of(separators).and_then(|_| self.number(2))
    }

    /// Passes any fraction, and reads the zone that ends the text, in seconds east of UTC.
    fn zone(mut self, separator: &[u8]) -> Option<i64> {
        if self.one_of(b".,").is_some() {
            self.number(1)?;
            while self.number(1).is_some() {}
        }
        let sign = match self.one_of(b"Zz+-")? {
            b'+' => 1,
            b'-' => -1,
            _ => return self.0.is_empty().then_some(0),
        };
        let hours = self.number(2)?;
        self.0 = self.0.strip_prefix(separator)?;
        let minutes = self.number(2)?;
        (self.0.is_empty() && hours < 24 && minutes < 60)
            .then_some(sign * 60 * (60 * hours + minutes))
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let reason = "it must be a real date such as 2024-01-31, or a time with its zone such as \
                      2024-01-31T12:00:00Z or 2024-01-31T14:00:00+02:00";
        Self::from_rfc3339(text).ok_or(Error::malformed("time", reason))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [year, month, day, hour, minute, second] = self.fields();
        write!(
            f,
            "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z"
        )
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "std")]
impl TryFrom<std::time::SystemTime> for Time {
    type Error = Error;

    /// Rounds down to a whole second.
    fn try_from(time: std::time::SystemTime) -> Result<Self> {
        let nanoseconds = match time.duration_since(std::time::UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        Self::from_unix(i64::try_from(nanoseconds.div_euclid(1_000_000_000)).unwrap_or(i64::MAX))
    }
}

impl Reader<'_> {
    /// The next element, if it is a UTCTime or a GeneralizedTime.
    pub fn optional_time(&mut self) -> Result<Option<Time>> {
        let Some(tag @ (UTC_TIME | GENERALIZED_TIME)) = self.peek() else {
            return Ok(None);
        };
        let time = Time::from_asn1(tag, self.take(tag)?);
        time.map(Some)
            .ok_or_else(|| self.error("a date cannot be read"))
    }

    pub fn time(&mut self) -> Result<Time> {
        (self.optional_time()?).ok_or_else(|| self.error("a date is missing"))
    }
}

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use super::*;

    #[test]
    fn the_calendar_agrees_with_the_der_crate() {
        for seconds in (0..=Time::MAX.0)
            .step_by(37 * 86_400 + 4001)
            .chain([Time::MAX.0])
        {
            let duration = core::time::Duration::from_secs(seconds as u64);
            let expected = der::DateTime::from_unix_duration(duration)
                .unwrap()
                .to_string();
            assert_eq!(Time(seconds).to_string(), expected);
            assert_eq!(expected.parse(), Ok(Time(seconds)));
        }
        assert_eq!(Time::MIN.to_string(), "0000-01-01T00:00:00Z");
        assert_eq!(Time(-1).to_string(), "1969-12-31T23:59:59Z");
    }

    #[test]
    fn old_and_fractional_forms_are_read() {
        for (tag, text, expected) in [
            (UTC_TIME, "491231235959Z", Some("2049-12-31T23:59:59Z")),
            (UTC_TIME, "5001010000Z", Some("1950-01-01T00:00:00Z")),
            (UTC_TIME, "240301010000+0200", Some("2024-02-29T23:00:00Z")),
            (
                GENERALIZED_TIME,
                "20240304082605.75Z",
                Some("2024-03-04T08:26:05Z"),
            ),
            (GENERALIZED_TIME, "20240304082605", None),
            (GENERALIZED_TIME, "21000229000000Z", None),
            (UTC_TIME, "241301000000Z", None),
            (UTC_TIME, "240101000000ZZ", None),
        ] {
            let time = Time::from_asn1(tag, text.as_bytes()).map(|time| time.to_string());
            assert_eq!(time.as_deref(), expected, "{text}");
        }
    }
}
