//! What the setters of a patch take.

use std::collections::BTreeMap;

use crate::{Duration, IntOrString, Quantity};

/// A value for a field of the type `T`. Unlike `Into`, it lets an integer literal take the field's type.
pub trait Set<T> {
    fn into_field(self) -> T;
}

impl<T> Set<T> for T {
    fn into_field(self) -> T {
        self
    }
}

impl<T> Set<Option<T>> for T {
    fn into_field(self) -> Option<T> {
        Some(self)
    }
}

impl<T> Set<Box<T>> for T {
    fn into_field(self) -> Box<T> {
        Box::new(self)
    }
}

impl<T, U: Set<T>, const N: usize> Set<Vec<T>> for [U; N] {
    fn into_field(self) -> Vec<T> {
        self.map(U::into_field).into()
    }
}

impl<T, U: Set<T>, const N: usize> Set<BTreeMap<String, T>> for [(&str, U); N] {
    fn into_field(self) -> BTreeMap<String, T> {
        self.map(|(key, value)| (key.into(), value.into_field()))
            .into()
    }
}

impl Set<IntOrString> for i32 {
    fn into_field(self) -> IntOrString {
        IntOrString::Int(self)
    }
}

macro_rules! from_text {
    ($($name:ty: $new:expr,)*) => {$(
        impl Set<$name> for &str {
            fn into_field(self) -> $name {
                $new(self.to_owned())
            }
        }
    )*};
}

from_text! {
    Duration: Duration,
    IntOrString: IntOrString::String,
    Option<String>: Some,
    Quantity: Quantity,
    String: std::convert::identity,
}
