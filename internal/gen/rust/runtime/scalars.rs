//! The types of k8s-openapi whose own decoders refuse values that the API server admits.

use std::fmt;

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::PAD};
use k8s_openapi::jiff::Timestamp;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

#[cfg(feature = "schemars")]
use super::schema::{Generator, Schema};
use super::validate::Checker;
use super::{Encode, Field, Range, Text, instant};
use crate::meta::{Condition, MicroTime, Time};
use crate::{ByteString, IntOrString};

/// Reads an int-or-string. An integer beyond `i32` becomes its text, since `IntOrString` has no room for it.
struct IntOrText;

impl Visitor<'_> for IntOrText {
    type Value = IntOrString;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer or a string")
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<IntOrString, E> {
        self.visit_i128(value.into())
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<IntOrString, E> {
        self.visit_i128(value.into())
    }

    fn visit_i128<E>(self, value: i128) -> Result<IntOrString, E> {
        let text = |_| IntOrString::String(value.to_string());
        Ok(value.try_into().map_or_else(text, IntOrString::Int))
    }

    fn visit_str<E>(self, text: &str) -> Result<IntOrString, E> {
        Ok(IntOrString::String(text.to_owned()))
    }
}

impl Encode for IntOrString {}

impl Field for IntOrString {
    fn blank() -> Self {
        Self::default()
    }

    fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        *self = from.deserialize_any(IntOrText)?;
        Ok(())
    }

    fn check(&self, range: Range, checker: &mut Checker) {
        if let Self::Int(value) = self {
            value.check(range, checker);
        }
    }

    #[cfg(feature = "schemars")]
    fn schema(generator: &mut Generator, _: Range) -> Schema {
        generator.subschema_for::<Self>()
    }
}

impl Encode for ByteString {}

impl Field for ByteString {
    fn blank() -> Self {
        Self::default()
    }

    /// Like Go, it skips line ends, and ignores the bits that the last character has to spare.
    fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        const GO: GeneralPurpose = GeneralPurpose::new(
            &base64::alphabet::STANDARD,
            PAD.with_decode_allow_trailing_bits(true),
        );
        let decode = |text: &str| {
            GO.decode(text)
                .or_else(|_| GO.decode(text.replace(['\r', '\n'], "")))
        };
        self.0 = from.deserialize_str(Text(decode))?.map_err(Error::custom)?;
        Ok(())
    }

    #[cfg(feature = "schemars")]
    fn schema(_: &mut Generator, _: Range) -> Schema {
        k8s_openapi::schemars::json_schema!({ "type": "string", "format": "byte" })
    }
}

macro_rules! time {
    ($name:ident $digits:literal) => {
        impl Encode for $name {
            fn encode<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                match instant::format_late(self.0, $digits) {
                    Some(text) => to.serialize_str(&text),
                    None => self.serialize(to),
                }
            }
        }

        impl Field for $name {
            fn blank() -> Self {
                Self(Timestamp::UNIX_EPOCH)
            }

            fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
                let parsed = from.deserialize_str(Text(instant::parse))?;
                self.0 = parsed.map_err(Error::custom)?;
                Ok(())
            }

            #[cfg(feature = "schemars")]
            fn schema(generator: &mut Generator, _: Range) -> Schema {
                generator.subschema_for::<Self>()
            }
        }
    };
}

time! { Time 0 }
time! { MicroTime 6 }

const TRANSITION: &str = "lastTransitionTime";

impl Encode for Condition {
    fn encode<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Some(text) = instant::format_late(self.last_transition_time.0, 0) else {
            return self.serialize(to);
        };
        let mut json = serde_json::to_value(self).map_err(serde::ser::Error::custom)?;
        json[TRANSITION] = text.into();
        json.serialize(to)
    }
}

impl Field for Condition {
    fn blank() -> Self {
        Self {
            last_transition_time: Field::blank(),
            message: String::new(),
            observed_generation: None,
            reason: String::new(),
            status: String::new(),
            type_: String::new(),
        }
    }

    fn fill<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        let mut members = Map::deserialize(from)?;
        let time = members.insert(TRANSITION.into(), "1970-01-01T00:00:00Z".into());
        *self = Self::deserialize(Value::Object(members)).map_err(Error::custom)?;
        let time = time.ok_or_else(|| Error::missing_field(TRANSITION))?;
        self.last_transition_time.fill(time).map_err(Error::custom)
    }

    #[cfg(feature = "schemars")]
    fn schema(generator: &mut Generator, _: Range) -> Schema {
        generator.subschema_for::<Self>()
    }
}
