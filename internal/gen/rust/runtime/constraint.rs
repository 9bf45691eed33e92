//! Lengths, counts, enums and patterns. They are checked on a value's JSON, so that they hold for the types of k8s-openapi too.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use regex_lite::{Regex, RegexBuilder};
use serde_json::Value;

use super::validate::{Checker, Step};

/// A rule of the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraint {
    /// The least and the most that an integer may be.
    Between(i64, i64),
    /// The fewest characters of a string.
    MinLength(u64),
    /// The most characters of a string.
    MaxLength(u64),
    /// The fewest items of a list.
    MinItems(u64),
    /// The most items of a list.
    MaxItems(u64),
    /// The fewest members of an object.
    MinProperties(u64),
    /// The most members of an object.
    MaxProperties(u64),
    /// The values that are admitted, as text.
    Enum(&'static [&'static str]),
    /// A regular expression that a string must contain a match of.
    Pattern(&'static str),
    #[doc(hidden)]
    Member(&'static str, &'static [Constraint]),
    #[doc(hidden)]
    Each(&'static [Constraint]),
}

impl fmt::Display for Constraint {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Between(min, max) => write!(f, "must be between {min} and {max}"),
            Self::MinLength(n) => write!(f, "must have a length of at least {n}"),
            Self::MaxLength(n) => write!(f, "must have a length of at most {n}"),
            Self::MinItems(n) => write!(f, "must have at least {n} items"),
            Self::MaxItems(n) => write!(f, "must have at most {n} items"),
            Self::MinProperties(n) => write!(f, "must have at least {n} properties"),
            Self::MaxProperties(n) => write!(f, "must have at most {n} properties"),
            Self::Enum(values) => write!(f, "must be one of {values:?}"),
            Self::Pattern(pattern) => write!(f, "must match {pattern}"),
            Self::Member(..) | Self::Each(_) => f.write_str("must have valid parts"),
        }
    }
}

#[inline]
pub fn check(constraints: &'static [Constraint], value: &Value, checker: &mut Checker) {
    use Constraint::*;
    let size = match value {
        Value::String(text) => text.chars().count(),
        Value::Array(items) => items.len(),
        Value::Object(members) => members.len(),
        _ => 0,
    } as u64;
    for constraint in constraints {
        let holds = match (constraint, value) {
            (MinLength(n), Value::String(_))
            | (MinItems(n), Value::Array(_))
            | (MinProperties(n), Value::Object(_)) => size >= *n,
            (MaxLength(n), Value::String(_))
            | (MaxItems(n), Value::Array(_))
            | (MaxProperties(n), Value::Object(_)) => size <= *n,
            (Pattern(pattern), Value::String(text)) => is_match(pattern, text),
            (Enum(values), Value::String(text)) => values.contains(&text.as_str()),
            (Enum(values), Value::Bool(b)) => values.iter().any(|v| v.parse() == Ok(*b)),
            (Enum(values), Value::Number(n)) => values.iter().any(|v| v.parse().ok() == n.as_f64()),
            _ => {
                check_parts(constraint, value, checker);
                true
            }
        };
        if !holds {
            checker.broken(*constraint, size.into());
        }
    }
}

#[inline]
fn check_parts(constraint: &Constraint, value: &Value, checker: &mut Checker) {
    let mut enter = |step: Step<'_>, inner: &'static [Constraint], part: &Value| {
        checker.within(step, |checker| check(inner, part, checker));
    };
    match (constraint, value) {
        (Constraint::Member(key, inner), _) => enter(Step::Field(key), inner, &value[key]),
        (Constraint::Each(inner), Value::Array(items)) => {
            for (index, item) in items.iter().enumerate() {
                enter(Step::Index(index), inner, item);
            }
        }
        (Constraint::Each(inner), Value::Object(members)) => {
            for (key, member) in members {
                enter(Step::Key(key), inner, member);
            }
        }
        _ => {}
    }
}

#[inline]
fn is_match(pattern: &'static str, text: &str) -> bool {
    static COMPILED: Mutex<BTreeMap<&str, Option<Arc<Regex>>>> = Mutex::new(BTreeMap::new());
    // Go has compiled the pattern, within limits that are higher than the library's defaults.
    let compile = || {
        let mut builder = RegexBuilder::new(pattern);
        let built = builder.size_limit(1 << 30).nest_limit(3000).build();
        built.ok().map(Arc::new)
    };
    let regex = {
        let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        compiled.entry(pattern).or_insert_with(compile).clone()
    };
    regex.is_some_and(|regex| regex.is_match(text))
}
