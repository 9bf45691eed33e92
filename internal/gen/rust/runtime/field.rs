//! The types that a field can have. Values are decoded in place, since moving structs as large as
//! a pod's spec up through every level costs more than parsing them.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

#[cfg(feature = "schemars")]
use super::schema::{self, Generator, Schema};
use super::validate::{Checker, Step};
use super::{Encode, Key, Range};
use crate::meta;

pub trait Field: Encode + DeserializeOwned {
    /// The value of a field that is missing or null.
    fn blank() -> Self;

    /// Decodes a value that is not null into a blank one.
    fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        *self = Self::deserialize(from)?;
        Ok(())
    }

    fn is_absent(&self) -> bool {
        false
    }

    fn check(&self, _: Range, _: &mut Checker) {}

    #[cfg(feature = "schemars")]
    fn schema(generator: &mut Generator, range: Range) -> Schema;
}

/// A place for a value. Null leaves it as it is, as in Go.
struct Slot<'a, T> {
    value: &'a mut T,
    /// Whether it holds a default, which a value replaces.
    reset: bool,
}

impl<'de, T: Field> DeserializeSeed<'de> for Slot<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_option(self)
    }
}

impl<'de, T: Field> Visitor<'de> for Slot<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value or null")
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        if self.reset {
            *self.value = T::blank();
        }
        self.value.fill(from)
    }
}

pub fn read<'de, T: Field, M: MapAccess<'de>>(
    map: &mut M,
    value: &mut T,
    key: &Key,
) -> Result<(), M::Error> {
    if key.nullable {
        *value = T::blank();
    }
    map.next_value_seed(Slot {
        value,
        reset: !key.default.is_empty(),
    })
}

pub fn read_entry<'de, T: Field, M: MapAccess<'de>>(
    map: &mut M,
    entries: &mut BTreeMap<String, T>,
    key: String,
) -> Result<(), M::Error> {
    let value = entries.entry(key).or_insert_with(T::blank);
    map.next_value_seed(Slot {
        value,
        reset: false,
    })
}

impl<T: Field> Field for Option<T> {
    fn blank() -> Self {
        None
    }

    fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        self.get_or_insert_with(T::blank).fill(from)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }

    fn check(&self, range: Range, checker: &mut Checker) {
        if let Some(value) = self {
            value.check(range, checker);
        }
    }

    #[cfg(feature = "schemars")]
    fn schema(generator: &mut Generator, range: Range) -> Schema {
        T::schema(generator, range)
    }
}

/// A box is only ever around a struct that contains itself.
impl<T: super::Object> super::Object for Box<T> {
    const NAME: &'static str = T::NAME;
    const TYPE_META: &'static [(&'static str, &'static str)] = T::TYPE_META;
    const KEYS: &'static [Key] = T::KEYS;
    const KEEPS_REST: bool = T::KEEPS_REST;

    fn index(key: &str) -> Option<usize> {
        T::index(key)
    }

    fn read<'de, M: MapAccess<'de>>(&mut self, index: usize, map: &mut M) -> Result<(), M::Error> {
        T::read(self, index, map)
    }

    fn read_rest<'de, M: MapAccess<'de>>(
        &mut self,
        key: String,
        map: &mut M,
    ) -> Result<(), M::Error> {
        T::read_rest(self, key, map)
    }

    fn each<V: super::Visit>(&self, visit: &mut V) {
        T::each(self, visit);
    }
}

struct Items<'a, T>(&'a mut Vec<T>);

impl<'de, T: Field> DeserializeSeed<'de> for &mut Items<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        let index = self.0.len();
        // Most lists have one item, and many items are large.
        if index == 0 {
            self.0.reserve_exact(1);
        }
        self.0.push(T::blank());
        from.deserialize_option(Slot {
            value: &mut self.0[index],
            reset: false,
        })
    }
}

impl<'de, T: Field> Visitor<'de> for Items<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut items: S) -> Result<(), S::Error> {
        self.0.clear();
        while items.next_element_seed(&mut self)?.is_some() {}
        Ok(())
    }
}

impl<T: Field> Field for Vec<T> {
    fn blank() -> Self {
        Self::new()
    }

    fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        from.deserialize_seq(Items(self))
    }

    fn check(&self, range: Range, checker: &mut Checker) {
        for (index, item) in self.iter().enumerate() {
            checker.within(Step::Index(index), |checker| item.check(range, checker));
        }
    }

    #[cfg(feature = "schemars")]
    fn schema(generator: &mut Generator, range: Range) -> Schema {
        schema::container::<T>("array", "items", generator, range)
    }
}

struct Entries<'a, T>(&'a mut BTreeMap<String, T>);

impl<'de, T: Field> Visitor<'de> for Entries<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key()? {
            read_entry(&mut map, self.0, key)?;
        }
        Ok(())
    }
}

impl<T: Field> Field for BTreeMap<String, T> {
    fn blank() -> Self {
        Self::new()
    }

    fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        from.deserialize_map(Entries(self))
    }

    fn check(&self, range: Range, checker: &mut Checker) {
        for (key, value) in self {
            checker.within(Step::Key(key), |checker| value.check(range, checker));
        }
    }

    #[cfg(feature = "schemars")]
    fn schema(generator: &mut Generator, range: Range) -> Schema {
        schema::container::<T>("object", "additionalProperties", generator, range)
    }
}

macro_rules! integers {
    ($($name:ty)*) => {$(
        impl Encode for $name {}

        impl Field for $name {
            fn blank() -> Self {
                0
            }

            fn check(&self, range: Range, checker: &mut Checker) {
                checker.integer(i128::from(*self), range);
            }

            #[cfg(feature = "schemars")]
            fn schema(_: &mut Generator, range: Range) -> Schema {
                schema::integer(Self::MIN.into(), Self::MAX.into(), range)
            }
        }
    )*};
}

integers! { u8 u16 u32 u64 i8 i16 i32 i64 }

/// For a type whose own schema is missing, or is one that the API server refuses.
macro_rules! described {
    ($name:ty, $schema:tt) => {
        impl Encode for $name {}

        impl Field for $name {
            fn blank() -> Self {
                Self::default()
            }

            #[cfg(feature = "schemars")]
            fn schema(_: &mut Generator, _: Range) -> Schema {
                k8s_openapi::schemars::json_schema!($schema)
            }
        }
    };
}

described! { crate::DateTime, { "type": "string", "format": "date-time" } }
described! { crate::Duration, { "type": "string" } }
described! { crate::Quantity, { "x-kubernetes-int-or-string": true } }
described! { crate::RawExtension, { "type": "object", "x-kubernetes-preserve-unknown-fields": true } }
described! { crate::Value, { "x-kubernetes-preserve-unknown-fields": true } }

leaf!(bool);
leaf!(f64);
leaf!(String);
leaf!(meta::DeleteOptions);
leaf!(meta::FieldSelectorRequirement);
leaf!(meta::LabelSelector);
leaf!(meta::LabelSelectorRequirement);
leaf!(meta::ListMeta);
leaf!(meta::ObjectMeta);
leaf!(meta::OwnerReference);
leaf!(meta::Status);
