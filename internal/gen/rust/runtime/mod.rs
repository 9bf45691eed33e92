//! What the generated types share. It is public for the macros' sake, and is not a stable API.

mod constraint;
mod encode;
mod field;
mod instant;
mod object;
mod scalars;
#[cfg(feature = "schemars")]
pub mod schema;
#[cfg(feature = "patch")]
mod set;
mod time;
mod validate;

pub use constraint::Constraint;
pub use encode::{Encode, Encoded};
pub use field::{Field, read, read_entry};
pub use object::{Key, Object, Text, Visit, deserialize, serialize, skip};
#[cfg(feature = "patch")]
pub use set::Set;
pub use std::result::Result;
pub use time::{DateTime, Duration};
pub use validate::{Checker, Range, Violation, validate};

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;

pub type Crd = CustomResourceDefinition;

pub fn crd(json: &str) -> Crd {
    serde_json::from_str(json).expect("the generator's input was a CustomResourceDefinition")
}

/// Returns a schema's default. The API server refuses a schema whose default does not fit it.
pub fn default<T: Field>(json: &str) -> T {
    let mut value = T::blank();
    match value.fill(&mut serde_json::Deserializer::from_str(json)) {
        Ok(()) => value,
        Err(_) => T::blank(),
    }
}

/// Converts between two types that have the same JSON, such as one of this crate and its
/// counterpart in k8s-openapi. Fields that the target lacks are dropped.
///
/// # Errors
///
/// Fails if a value does not fit the target, as a port of 70000 does not fit a `u16`.
pub fn convert<A, B>(value: &A) -> serde_json::Result<B>
where
    A: serde::Serialize,
    B: serde::de::DeserializeOwned,
{
    serde_json::from_slice(&serde_json::to_vec(value)?)
}
