//! Reading and writing every time that the API server admits.
//!
//! jiff ends within the second 9999-12-30T22:00:00Z, and the server a day later. So the nanoseconds of that
//! second stand for the rest of the year, two for each millisecond: one for its start and one for its end.

use k8s_openapi::jiff::civil::{self, DateTime};
use k8s_openapi::jiff::{SignedDuration, Timestamp};

const LAST_SECOND: DateTime = civil::datetime(9999, 12, 30, 22, 0, 0, 0);
const LATE_STEPS: i32 = 26 * 3600 * 1000 * 2;

#[inline]
pub fn parse(text: &str) -> Result<Timestamp, String> {
    match text.parse() {
        Ok(timestamp) if !is_in_last_second(timestamp) => Ok(timestamp),
        _ => parse_loosely(text).ok_or_else(|| format!("{text:?} is not a time")),
    }
}

#[inline]
fn is_in_last_second(timestamp: Timestamp) -> bool {
    timestamp.as_second() == Timestamp::MAX.as_second()
}

/// Returns the digits of a time's fraction, and what follows them. The server takes any character for the dot.
#[inline]
pub fn fraction(text: &str) -> (&str, &str) {
    let tail = text.get(19..).unwrap_or_default();
    let mut chars = tail.chars();
    chars.next();
    let rest = chars.as_str();
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    match rest.split_at(digits) {
        (digits, zone) if !digits.is_empty() && zone.starts_with(['Z', 'z', '+', '-']) => {
            (digits, zone)
        }
        _ => ("", tail),
    }
}

/// Reads as the server does, which also takes any number of digits and any offset.
#[inline]
fn parse_loosely(text: &str) -> Option<Timestamp> {
    let clock: DateTime = text.get(..19)?.parse().ok()?;
    let (digits, zone) = fraction(text);
    let nanos = format!("{digits:0<9.9}").parse().ok()?;
    let number = |at| zone.get(at..at + 2)?.parse::<i64>().ok();
    let offset = match zone.chars().next()? {
        'Z' | 'z' => 0,
        '+' => number(1)? * 60 + number(4)?,
        '-' => -(number(1)? * 60 + number(4)?),
        _ => return None,
    };
    let late = clock.duration_since(LAST_SECOND) + SignedDuration::new(-60 * offset, nanos);
    let last = Timestamp::from_second(Timestamp::MAX.as_second()).ok()?;
    if late.is_negative() {
        return last.checked_add(late).ok();
    }
    let step = late.as_millis() * 2 + i128::from(late.subsec_nanos() % 1_000_000 >= 500_000);
    let step = step.min(i128::from(LATE_STEPS) - 1) as i32;
    Timestamp::new(last.as_second(), step).ok()
}

/// Returns the text of a time that jiff cannot write, with a number of fractional digits.
#[inline]
pub fn format_late(timestamp: Timestamp, digits: usize) -> Option<String> {
    let step = timestamp.subsec_nanosecond();
    (is_in_last_second(timestamp) && step < LATE_STEPS).then(|| {
        let nanos = i64::from(step / 2) * 1_000_000 + i64::from(step % 2) * 999_999;
        let time = LAST_SECOND + SignedDuration::from_nanos(nanos);
        format!("{time:.digits$}Z")
    })
}
