//! What the generated types share. It is public for the macros' sake, and is not a stable API.

mod field;
mod object;
#[cfg(feature = "schemars")]
pub mod schema;
mod time;
mod validate;

pub use field::{Field, read, read_entry};
pub use object::{Key, Object, Text, Visit, deserialize, serialize, skip};
pub use std::result::Result;
pub use time::{DateTime, Duration};
pub use validate::{Range, Violation, validate};

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;

pub type Crd = CustomResourceDefinition;

pub fn crd(json: &str) -> Crd {
    serde_json::from_str(json).expect("the generator's input was a CustomResourceDefinition")
}

/// Returns a schema's default. The API server refuses a schema whose default does not fit it.
pub fn default<T: Field>(json: &str) -> T {
    serde_json::from_str(json).unwrap_or_else(|_| T::blank())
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
