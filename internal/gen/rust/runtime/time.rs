//! Times and durations that k8s-openapi has no type for.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::instant;
use crate::meta::{MicroTime, Time};

/// A time that keeps the precision with which it was read.
///
/// A CRD does not say whether Go reads a field as a `Time` or as a `MicroTime`, and the latter
/// refuses all but six fractional digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DateTime {
    /// The instant. The last day of 9999 lies beyond jiff's range, and is held within its last second.
    pub timestamp: Timestamp,
    /// How many fractional digits are written, up to 9.
    pub digits: u8,
}

impl From<Time> for DateTime {
    fn from(Time(timestamp): Time) -> Self {
        Self {
            timestamp,
            digits: 0,
        }
    }
}

impl From<MicroTime> for DateTime {
    fn from(MicroTime(timestamp): MicroTime) -> Self {
        Self {
            timestamp,
            digits: 6,
        }
    }
}

impl From<DateTime> for Time {
    fn from(time: DateTime) -> Self {
        Self(time.timestamp)
    }
}

impl Serialize for DateTime {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let digits = usize::from(self.digits.min(9));
        match instant::format_late(self.timestamp, digits) {
            Some(text) => to.serialize_str(&text),
            None => to.collect_str(&format_args!("{:.digits$}", self.timestamp)),
        }
    }
}

impl<'de> Deserialize<'de> for DateTime {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        Ok(Self {
            timestamp: instant::parse(&text).map_err(serde::de::Error::custom)?,
            digits: instant::fraction(&text).0.len().min(9) as u8,
        })
    }
}

/// A duration as Go spells it, such as `1h30m`. Like a `Quantity`, it keeps its text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Duration(pub String);

impl Duration {
    /// Returns the text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the length of time, or `None` if Go's `time.ParseDuration` would refuse the text.
    pub fn parse(&self) -> Option<SignedDuration> {
        let mut rest = self.0.strip_prefix(['-', '+']).unwrap_or(&self.0);
        if rest == "0" {
            return Some(SignedDuration::ZERO);
        }
        let numeric = |c: char| c.is_ascii_digit() || c == '.';
        let mut nanos = 0i128;
        loop {
            let (number, tail) = rest.split_at(rest.find(|c| !numeric(c))?);
            let (unit, tail) = tail.split_at(tail.find(numeric).unwrap_or(tail.len()));
            nanos = nanos.checked_add(term(number, unit)?)?;
            rest = tail;
            if rest.is_empty() {
                let sign = if self.0.starts_with('-') { -1 } else { 1 };
                return (sign * nanos)
                    .try_into()
                    .ok()
                    .map(SignedDuration::from_nanos);
            }
        }
    }
}

/// Returns a number of units in nanoseconds.
fn term(number: &str, unit: &str) -> Option<i128> {
    let unit: i128 = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') {
        return None;
    }
    let fraction = &fraction[..fraction.len().min(15)];
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    Some(digits.checked_mul(unit)? / 10i128.pow(fraction.len() as u32))
}

impl Default for Duration {
    fn default() -> Self {
        "0s".into()
    }
}

impl From<&str> for Duration {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<std::time::Duration> for Duration {
    fn from(duration: std::time::Duration) -> Self {
        let text = format!("{}.{:09}", duration.as_secs(), duration.subsec_nanos());
        Self(format!(
            "{}s",
            text.trim_end_matches('0').trim_end_matches('.')
        ))
    }
}

text!(Duration);
