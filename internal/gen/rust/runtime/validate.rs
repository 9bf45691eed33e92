//! Checking the ranges that a type cannot express.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::{Field, Key, Object, Visit};

/// The integers that a field admits, bounds included.
#[derive(Clone, Copy)]
pub enum Range {
    /// All that its type holds.
    Any,
    Between(i64, i64),
}

/// An integer that the API server would refuse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// Where it is, as the API server would say: `spec.ports[0].port`.
    pub path: String,
    /// The integer.
    pub value: i128,
    /// The least that the field admits.
    pub min: i64,
    /// The most that the field admits.
    pub max: i64,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            path,
            value,
            min,
            max,
        } = self;
        write!(f, "{path}: {value} is not between {min} and {max}")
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
    pub fn enter<T: Field>(&mut self, step: Step<'_>, value: &T, range: Range) {
        let parent = self.path.len();
        self.push(step);
        value.check(range, self);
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
                let path = self.path.clone();
                self.violations.push(Violation {
                    path,
                    value,
                    min,
                    max,
                });
            }
            _ => {}
        }
    }
}

impl Visit for Checker {
    fn value<T: Field>(&mut self, key: &'static Key, value: &T) {
        if !value.is_absent() {
            self.enter(Step::Field(key.name), value, key.range);
        }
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
