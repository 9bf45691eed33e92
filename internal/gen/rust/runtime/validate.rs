//! Checking what a type cannot express.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::{Constraint, Encoded, Field, Key, Object, Visit, constraint};

/// The integers that a field admits, bounds included.
#[derive(Clone, Copy)]
pub enum Range {
    /// All that its type holds.
    Any,
    Between(i64, i64),
}

/// A value that the API server would refuse.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// Where it is, as the API server would say: `spec.ports[0].port`.
    pub path: String,
    /// What it breaks.
    pub constraint: Constraint,
    /// The integer, or the length of the string, list or map.
    pub value: i128,
}

impl fmt::Display for Violation {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, value) = (&self.path, self.value);
        match self.constraint {
            Constraint::Between(min, max) => {
                write!(f, "{path}: {value} is not between {min} and {max}")
            }
            constraint => write!(f, "{path}: {constraint}"),
        }
    }
}

impl std::error::Error for Violation {}

pub enum Step<'a> {
    Field(&'a str),
    Index(usize),
    Key(&'a str),
}

#[derive(Default)]
pub struct Checker {
    path: String,
    violations: Vec<Violation>,
}

impl Checker {
    pub fn within(&mut self, step: Step<'_>, check: impl FnOnce(&mut Self)) {
        let parent = self.path.len();
        self.push(step);
        check(self);
        self.path.truncate(parent);
    }

    fn push(&mut self, step: Step<'_>) {
        // Writing to a string cannot fail.
        let _ = match step {
            Step::Field(name) if self.path.is_empty() => self.path.write_str(name),
            Step::Field(name) => write!(self.path, ".{name}"),
            Step::Index(index) => write!(self.path, "[{index}]"),
            Step::Key(key) => write!(self.path, "[{key}]"),
        };
    }

    pub fn integer(&mut self, value: i128, range: Range) {
        match range {
            Range::Between(min, max) if value < min.into() || value > max.into() => {
                self.broken(Constraint::Between(min, max), value);
            }
            _ => {}
        }
    }

    #[inline]
    pub fn broken(&mut self, constraint: Constraint, value: i128) {
        self.violations.push(Violation {
            path: self.path.clone(),
            constraint,
            value,
        });
    }

    /// Checks a value of an enum that is not one of its variants.
    #[inline]
    pub fn other(&mut self, text: &str, listed: &'static [Constraint]) {
        constraint::check(listed, &text.into(), self);
    }
}

impl Visit for Checker {
    fn value<T: Field>(&mut self, key: &'static Key, value: &T) {
        if value.is_absent() {
            return;
        }
        self.within(Step::Field(key.name), |checker| {
            if !key.constraints.is_empty() {
                // Every map has strings for keys, so this cannot fail.
                let json = serde_json::to_value(Encoded(value)).unwrap_or_default();
                constraint::check(key.constraints, &json, checker);
            }
            value.check(key.range, checker);
        });
    }

    fn rest<T: Field>(&mut self, rest: &BTreeMap<String, T>) {
        rest.check(Range::Any, self);
    }
}

pub fn validate<T: Object>(value: &T) -> Result<(), Vec<Violation>> {
    let mut checker = Checker::default();
    value.each(&mut checker);
    if checker.violations.is_empty() {
        Ok(())
    } else {
        Err(checker.violations)
    }
}
