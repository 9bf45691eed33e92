//! Reading and writing structs.

use std::collections::BTreeMap;
use std::fmt;
use std::slice::Iter;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::validate::Checker;
use super::{Constraint, Encoded, Field, Range};

/// What the schema says of one field.
pub struct Key {
    pub name: &'static str,
    pub range: Range,
    /// JSON, or empty.
    pub default: &'static str,
    /// Whether null differs from leaving the field out.
    pub nullable: bool,
    /// Those that the field's type does not check itself.
    pub constraints: &'static [Constraint],
}

#[cfg(feature = "schemars")]
pub use k8s_openapi::schemars::JsonSchema as MaybeSchema;
#[cfg(not(feature = "schemars"))]
pub use std::any::Any as MaybeSchema;

pub trait Object: Default + Serialize + DeserializeOwned + MaybeSchema {
    const NAME: &'static str;
    /// The apiVersion and the kind, if the type has them.
    const TYPE_META: &'static [(&'static str, &'static str)];
    const KEYS: &'static [Key];
    const KEEPS_REST: bool = false;

    /// Finds a key in `KEYS`.
    fn index(key: &str) -> Option<usize>;

    fn read<'de, M: MapAccess<'de>>(&mut self, index: usize, map: &mut M) -> Result<(), M::Error>;

    fn read_rest<'de, M: MapAccess<'de>>(
        &mut self,
        _: String,
        map: &mut M,
    ) -> Result<(), M::Error> {
        skip(map)
    }

    /// Visits the fields in the order of `KEYS`.
    fn each<V: Visit>(&self, visit: &mut V);
}

pub trait Visit {
    fn value<T: Field>(&mut self, key: &'static Key, value: &T);

    fn rest<T: Field>(&mut self, rest: &BTreeMap<String, T>);

    fn field<T: Field>(&mut self, keys: &mut Iter<'static, Key>, value: &T) {
        if let Some(key) = keys.next() {
            self.value(key, value);
        }
    }
}

impl<T: Object> Field for T {
    fn blank() -> Self {
        Self::default()
    }

    fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        from.deserialize_map(Members(self))
    }

    fn check(&self, _: Range, checker: &mut Checker) {
        self.each(checker);
    }

    #[cfg(feature = "schemars")]
    fn schema(generator: &mut super::schema::Generator, _: Range) -> super::schema::Schema {
        generator.subschema_for::<Self>()
    }
}

pub fn deserialize<'de, T: Object, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let mut value = T::default();
    value.fill(from)?;
    Ok(value)
}

pub fn skip<'de, M: MapAccess<'de>>(map: &mut M) -> Result<(), M::Error> {
    map.next_value::<de::IgnoredAny>().map(drop)
}

/// Maps a string without copying it.
pub struct Text<F>(pub F);

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for Text<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}

enum Found {
    Field(usize),
    TypeMeta(&'static str),
    Rest(String),
    Unknown,
}

/// Reads a key. It is not generic, so that all structs share its code.
#[derive(Clone, Copy)]
struct Finder {
    index: fn(&str) -> Option<usize>,
    type_meta: &'static [(&'static str, &'static str)],
    keeps_rest: bool,
}

impl<'de> DeserializeSeed<'de> for &Finder {
    type Value = Found;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Found, D::Error> {
        from.deserialize_identifier(Text(|key: &str| {
            if let Some(index) = (self.index)(key) {
                Found::Field(index)
            } else if let Some((_, want)) = self.type_meta.iter().find(|(name, _)| *name == key) {
                Found::TypeMeta(want)
            } else if self.keeps_rest {
                Found::Rest(key.to_owned())
            } else {
                Found::Unknown
            }
        }))
    }
}

struct Members<'a, T>(&'a mut T);

impl<'de, T: Object> Visitor<'de> for Members<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::NAME)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        let finder = Finder {
            index: T::index,
            type_meta: T::TYPE_META,
            keeps_rest: T::KEEPS_REST,
        };
        while let Some(found) = map.next_key_seed(&finder)? {
            match found {
                Found::Field(index) => self.0.read(index, &mut map)?,
                Found::TypeMeta(want) => expect(&mut map, want)?,
                Found::Rest(key) => self.0.read_rest(key, &mut map)?,
                Found::Unknown => skip(&mut map)?,
            }
        }
        Ok(())
    }
}

/// Refuses an object of another kind or version.
fn expect<'de, M: MapAccess<'de>>(map: &mut M, want: &str) -> Result<(), M::Error> {
    match map.next_value::<Option<String>>()? {
        Some(got) if !got.is_empty() && got != want => {
            Err(de::Error::invalid_value(de::Unexpected::Str(&got), &want))
        }
        _ => Ok(()),
    }
}

struct Writer<M: SerializeMap> {
    map: M,
    result: Result<(), M::Error>,
}

impl<M: SerializeMap> Writer<M> {
    fn entry<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) {
        if self.result.is_ok() {
            self.result = self.map.serialize_entry(key, value);
        }
    }
}

impl<M: SerializeMap> Visit for Writer<M> {
    fn value<T: Field>(&mut self, key: &'static Key, value: &T) {
        if key.nullable || !value.is_absent() {
            self.entry(key.name, &Encoded(value));
        }
    }

    fn rest<T: Field>(&mut self, rest: &BTreeMap<String, T>) {
        for (key, value) in rest {
            self.entry(key, &Encoded(value));
        }
    }
}

pub fn serialize<T: Object, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    let mut writer = Writer {
        map: to.serialize_map(None)?,
        result: Ok(()),
    };
    for (key, text) in T::TYPE_META {
        writer.entry(key, text);
    }
    value.each(&mut writer);
    writer.result?;
    writer.map.end()
}
