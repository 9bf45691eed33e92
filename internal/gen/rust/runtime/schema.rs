//! Schemas for schemars, in the forms that the API server accepts in a CRD.

use std::any::type_name;
use std::collections::BTreeMap;

use k8s_openapi::schemars::json_schema;
pub use k8s_openapi::schemars::{Schema, SchemaGenerator as Generator};
use serde_json::{Map, Value};

use super::{Field, Key, Object, Range, Visit};

/// The API server knows no formats but int32 and int64, so a narrow type is told by its bounds.
pub fn integer(least: i128, most: i128, range: Range) -> Schema {
    let (min, max) = match range {
        Range::Between(min, max) => (min.into(), max.into()),
        Range::Any => (least, most),
    };
    let (format, least, most) = if min >= i32::MIN.into() && max <= i32::MAX.into() {
        ("int32", i32::MIN.into(), i32::MAX.into())
    } else {
        ("int64", i64::MIN.into(), i64::MAX.into())
    };
    let mut schema = json_schema!({ "type": "integer", "format": format });
    if min > least {
        schema.insert("minimum".into(), (min as i64).into());
    }
    if max < most {
        schema.insert("maximum".into(), (max as i64).into());
    }
    schema
}

pub fn enumeration(values: &[&str]) -> Schema {
    json_schema!({ "type": "string", "enum": values })
}

pub fn container<T: Field>(
    kind: &str,
    keyword: &str,
    generator: &mut Generator,
    range: Range,
) -> Schema {
    let mut schema = json_schema!({ "type": kind });
    add_items::<T>(&mut schema, keyword, generator, range);
    schema
}

fn add_items<T: Field>(
    schema: &mut Schema,
    keyword: &str,
    generator: &mut Generator,
    range: Range,
) {
    if keyword != "items" && type_name::<T>() == type_name::<Value>() {
        schema.insert("x-kubernetes-preserve-unknown-fields".into(), true.into());
        return;
    }
    let mut items = T::schema(generator, range);
    if T::blank().is_absent() {
        items.insert("nullable".into(), true.into());
    }
    schema.insert(keyword.into(), items.into());
}

struct Builder<'a> {
    generator: &'a mut Generator,
    schema: Schema,
    properties: Map<String, Value>,
    required: Vec<&'static str>,
}

impl Visit for Builder<'_> {
    fn value<T: Field>(&mut self, key: &'static Key, _: &T) {
        let mut schema = T::schema(self.generator, key.range);
        if let Ok(default) = serde_json::from_str(key.default) {
            schema.insert("default".into(), default);
        }
        if key.nullable {
            schema.insert("nullable".into(), true.into());
        }
        if !T::blank().is_absent() {
            self.required.push(key.name);
        }
        self.properties.insert(key.name.into(), schema.into());
    }

    fn rest<T: Field>(&mut self, _: &BTreeMap<String, T>) {
        add_items::<T>(
            &mut self.schema,
            "additionalProperties",
            self.generator,
            Range::Any,
        );
    }
}

pub fn object<T: Object>(generator: &mut Generator) -> Schema {
    let mut builder = Builder {
        generator,
        schema: json_schema!({ "type": "object" }),
        properties: Map::new(),
        required: Vec::new(),
    };
    for (key, _) in T::TYPE_META {
        let text = json_schema!({ "type": "string" });
        builder.properties.insert((*key).into(), text.into());
    }
    T::default().each(&mut builder);
    let mut schema = builder.schema;
    schema.insert("properties".into(), builder.properties.into());
    if !builder.required.is_empty() {
        schema.insert("required".into(), builder.required.into());
    }
    schema
}
