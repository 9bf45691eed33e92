//! Checking what a type cannot express.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Constraint, Encoded, Field, Key, Object, Visit, constraint};

/// The integers that a field admits, bounds included.
#[derive(Clone, Copy)]
pub enum Range {
    /// All that its type holds.
    Any,
    Between(i64, i64),
}

/// A value that the API server would refuse: an integer outside its range, or one that breaks a [`Constraint`].
#[derive(Clone, PartialEq, Eq)]
pub struct Violation {
    /// Where it is, as the API server would say: `spec.ports[0].port`.
    pub path: String,
    /// The integer, or the length of the string, list or map that breaks a constraint.
    pub value: i128,
    /// The least that the field admits. It is above `max` if a constraint is broken.
    pub min: i64,
    /// The most that the field admits.
    pub max: i64,
}

/// The constraints that have been broken so far. Programs match on all four fields of `Violation`,
/// so it cannot gain one: it holds an index into this list in `min`, and -1 in `max`.
#[inline]
fn broken() -> MutexGuard<'static, Vec<&'static Constraint>> {
    static BROKEN: Mutex<Vec<&Constraint>> = Mutex::new(Vec::new());
    BROKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Violation {
    /// Returns the constraint that is broken, or `None` for an integer outside its range.
    #[inline]
    pub fn constraint(&self) -> Option<&'static Constraint> {
        let index = usize::try_from(self.min).ok().filter(|_| self.max == -1)?;
        broken().get(index).copied()
    }
}

impl fmt::Display for Violation {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            path,
            value,
            min,
            max,
        } = self;
        match self.constraint() {
            Some(constraint) => write!(f, "{path}: {constraint}"),
            None => write!(f, "{path}: {value} is not between {min} and {max}"),
        }
    }
}

impl fmt::Debug for Violation {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Violation");
        out.field("path", &self.path).field("value", &self.value);
        match self.constraint() {
            Some(constraint) => out.field("constraint", constraint),
            None => out.field("min", &self.min).field("max", &self.max),
        }
        .finish()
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
                self.report(value, min, max);
            }
            _ => {}
        }
    }

    #[inline]
    pub fn broken(&mut self, constraint: &'static Constraint, size: u64) {
        let mut all = broken();
        let index = all.iter().position(|known| *known == constraint);
        let index = index.unwrap_or_else(|| {
            all.push(constraint);
            all.len() - 1
        });
        self.report(size.into(), index as i64, -1);
    }

    /// Checks a value of an enum that is not one of its variants.
    #[inline]
    pub fn other(&mut self, text: &str, listed: &'static [Constraint]) {
        constraint::check(listed, &text.into(), self);
    }

    fn report(&mut self, value: i128, min: i64, max: i64) {
        let path = self.path.clone();
        self.violations.push(Violation {
            path,
            value,
            min,
            max,
        });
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
