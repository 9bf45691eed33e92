//! The macros that turn a table of fields into trait implementations. They compile much faster than
//! serde's derives, and one table serves JSON, `validate` and schemars alike.
#![allow(unused_macros, reason = "which are used depends on the features")]

/// An entry is `field: "key"`, then its range, its default as JSON, `as null` if `None` is
/// written out, and its constraints. `..field` takes the keys that no entry names.
macro_rules! object {
    ($name:ident $(is $api_version:literal $kind:literal)? {
        $($field:ident: $key:literal $(in $min:literal..=$max:literal)? $(= $default:literal)? $(as $null:ident)? $(where $constraints:tt)?,)*
        $(..$rest:ident)?
    }) => {
        const _: () = {
            use $crate::runtime as rt;

            impl $name {
                /// Checks the ranges, lengths, counts, enums and patterns in this value.
                ///
                /// # Errors
                ///
                /// Returns each violation, with its path.
                #[inline]
                pub fn validate(&self) -> rt::Result<(), ::std::vec::Vec<$crate::Violation>> {
                    rt::validate(self)
                }
            }

            impl ::std::default::Default for $name {
                #[inline]
                fn default() -> Self {
                    Self {
                        $($field: either!([$(rt::default($default))?] [rt::Field::blank()]),)*
                        $($rest: rt::Field::blank(),)?
                    }
                }
            }

            impl rt::Object for $name {
                const NAME: &'static str = stringify!($name);
                const TYPE_META: &'static [(&'static str, &'static str)] =
                    &[$(("apiVersion", $api_version), ("kind", $kind))?];
                const KEYS: &'static [rt::Key] = {
                    #[allow(unused_imports, reason = "most structs have no constraint")]
                    use rt::Constraint::*;
                    &[$(rt::Key {
                        name: $key,
                        range: either!([$(rt::Range::Between($min, $max))?] [rt::Range::Any]),
                        default: either!([$($default)?] [""]),
                        nullable: either!([$(!stringify!($null).is_empty())?] [false]),
                        constraints: either!([$(&$constraints)?] [&[]]),
                    },)*]
                };

                #[inline]
                fn index(key: &str) -> ::std::option::Option<usize> {
                    #[allow(non_camel_case_types)]
                    enum __Index { $($field,)* __End }
                    let index = match key {
                        $($key => __Index::$field,)*
                        _ => __Index::__End,
                    } as usize;
                    (index < Self::KEYS.len()).then_some(index)
                }

                #[inline]
                fn read<'de, __M: ::serde::de::MapAccess<'de>>(&mut self, index: usize, map: &mut __M) -> rt::Result<(), __M::Error> {
                    #[allow(non_camel_case_types)]
                    enum __Index { $($field,)* __End }
                    $(if index == __Index::$field as usize {
                        return rt::read(map, &mut self.$field, &Self::KEYS[index]);
                    })*
                    rt::skip(map)
                }

                #[inline]
                fn each<__V: rt::Visit>(&self, _visit: &mut __V) {
                    let mut _keys = Self::KEYS.iter();
                    $(_visit.field(&mut _keys, &self.$field);)*
                    $(_visit.rest(&self.$rest);)?
                }

                $(
                    const KEEPS_REST: bool = true;

                    fn read_rest<'de, __M: ::serde::de::MapAccess<'de>>(&mut self, key: ::std::string::String, map: &mut __M) -> rt::Result<(), __M::Error> {
                        rt::read_entry(map, &mut self.$rest, key)
                    }
                )?
            }

            impl<'de> ::serde::Deserialize<'de> for $name {
                fn deserialize<__D: ::serde::Deserializer<'de>>(from: __D) -> rt::Result<Self, __D::Error> {
                    rt::deserialize(from)
                }
            }

            impl ::serde::Serialize for $name {
                fn serialize<__S: ::serde::Serializer>(&self, to: __S) -> rt::Result<__S::Ok, __S::Error> {
                    rt::serialize(self, to)
                }
            }

            impl_schema!($name, rt::schema::object::<Self>);
        };
    };
}

/// The first list of tokens, or the second if that is empty.
macro_rules! either {
    ([] [$($second:tt)*]) => { $($second)* };
    ([$($first:tt)+] $second:tt) => { $($first)+ };
}

macro_rules! impl_schema {
    ($name:ident, $schema:expr) => {
        #[cfg(feature = "schemars")]
        impl ::k8s_openapi::schemars::JsonSchema for $name {
            #[inline]
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            #[inline]
            fn schema_id() -> ::std::borrow::Cow<'static, str> {
                concat!(module_path!(), "::", stringify!($name)).into()
            }

            #[inline]
            fn json_schema(
                generator: &mut $crate::runtime::schema::Generator,
            ) -> $crate::runtime::schema::Schema {
                $schema(generator)
            }
        }
    };
}

macro_rules! enumeration {
    ($name:ident { $($variant:ident: $text:literal,)* }) => {
        impl $name {
            /// Returns the value as it is written in JSON.
            #[inline]
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)*
                    Self::Other(text) => text,
                }
            }
        }

        impl ::std::convert::From<&str> for $name {
            #[inline]
            fn from(text: &str) -> Self {
                match text {
                    $($text => Self::$variant,)*
                    _ => Self::Other(text.into()),
                }
            }
        }

        /// The empty string, which is what Go leaves in a field that is not set.
        impl ::std::default::Default for $name {
            #[inline]
            fn default() -> Self {
                "".into()
            }
        }

        text!($name);
        impl_schema!($name, |_| $crate::runtime::schema::enumeration(&[$($text),*]));
        leaf! {
            $name,
            #[inline]
            fn check(&self, _: $crate::runtime::Range, checker: &mut $crate::runtime::Checker) {
                if let Self::Other(text) = self {
                    checker.other(text, &[$crate::Constraint::Enum(&[$($text),*])]);
                }
            }
        }
    };
}

/// For a type that has `as_str` and `From<&str>`, and is a string in JSON.
macro_rules! text {
    ($name:ident) => {
        impl ::std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $name {
            fn deserialize<__D: ::serde::Deserializer<'de>>(
                from: __D,
            ) -> ::std::result::Result<Self, __D::Error> {
                from.deserialize_str($crate::runtime::Text(|text: &str| Self::from(text)))
            }
        }

        impl ::serde::Serialize for $name {
            fn serialize<__S: ::serde::Serializer>(
                &self,
                to: __S,
            ) -> ::std::result::Result<__S::Ok, __S::Error> {
                to.serialize_str(self.as_str())
            }
        }
    };
}

/// For a type that reads and writes itself.
macro_rules! leaf {
    ($name:ty $(, $check:item)?) => {
        impl $crate::runtime::Encode for $name {}

        impl $crate::runtime::Field for $name {
            #[inline]
            fn blank() -> Self {
                ::std::default::Default::default()
            }

            $($check)?

            #[cfg(feature = "schemars")]
            fn schema(generator: &mut $crate::runtime::schema::Generator, _: $crate::runtime::Range) -> $crate::runtime::schema::Schema {
                generator.subschema_for::<Self>()
            }
        }
    };
}

macro_rules! resource {
    ($name:ident $scope:ident $group:literal $version:literal $segment:literal $(list $list:literal)?) => {
        impl ::k8s_openapi::Resource for $name {
            const API_VERSION: &'static str = <Self as $crate::runtime::Object>::TYPE_META[0].1;
            const GROUP: &'static str = $group;
            const KIND: &'static str = <Self as $crate::runtime::Object>::TYPE_META[1].1;
            const VERSION: &'static str = $version;
            const URL_PATH_SEGMENT: &'static str = $segment;
            type Scope = ::k8s_openapi::$scope;
        }

        $(impl ::k8s_openapi::ListableResource for $name {
            const LIST_KIND: &'static str = $list;
        })?

        impl ::k8s_openapi::Metadata for $name {
            type Ty = $crate::meta::ObjectMeta;

            #[inline]
            fn metadata(&self) -> &Self::Ty {
                &self.metadata
            }

            #[inline]
            fn metadata_mut(&mut self) -> &mut Self::Ty {
                &mut self.metadata
            }
        }
    };
}

macro_rules! definition {
    ($name:ident $json:literal) => {
        pub static $name: &str = $json;
    };
}

macro_rules! custom_resource {
    ($name:ident $crd_name:literal [$($short:literal)*] $json:path) => {
        impl $name {
            /// Returns the CustomResourceDefinition, with all its versions.
            pub fn crd() -> $crate::runtime::Crd {
                $crate::runtime::crd($json)
            }
        }

        #[cfg(feature = "kube")]
        impl ::kube::core::CustomResourceExt for $name {
            fn crd() -> $crate::runtime::Crd {
                Self::crd()
            }

            fn crd_name() -> &'static str {
                $crd_name
            }

            fn api_resource() -> ::kube::core::ApiResource {
                ::kube::core::ApiResource::erase::<Self>(&())
            }

            fn shortnames() -> &'static [&'static str] {
                &[$($short),*]
            }
        }
    };
}

/// `new` and `HasSpec`. An optional spec that is not set reads as its default.
macro_rules! has_spec {
    ($name:ident $presence:ident $spec:ty) => {
        impl $name {
            /// Returns an object that has a name and a spec, and nothing else.
            #[allow(clippy::needless_update, clippy::redundant_field_names, reason = "they depend on the kind")]
            pub fn new(name: &str, spec: $spec) -> Self {
                Self {
                    metadata: $crate::meta::ObjectMeta {
                        name: ::std::option::Option::Some(name.into()),
                        ..::std::default::Default::default()
                    },
                    spec: has_spec!(@new $presence spec),
                    ..::std::default::Default::default()
                }
            }
        }

        #[cfg(feature = "kube")]
        impl ::kube::core::object::HasSpec for $name {
            type Spec = $spec;

            fn spec(&self) -> &$spec {
                has_spec!(@get $presence self.spec, $spec)
            }

            fn spec_mut(&mut self) -> &mut $spec {
                has_spec!(@change $presence self.spec)
            }
        }
    };
    (@new required $value:expr) => { $value };
    (@new optional $value:expr) => { ::std::option::Option::Some($value) };
    (@get required $field:expr, $spec:ty) => { &$field };
    (@get optional $field:expr, $spec:ty) => {{
        static UNSET: ::std::sync::OnceLock<$spec> = ::std::sync::OnceLock::new();
        $field.as_ref().unwrap_or_else(|| UNSET.get_or_init($crate::runtime::Field::blank))
    }};
    (@change required $field:expr) => { &mut $field };
    (@change optional $field:expr) => { $field.get_or_insert_with($crate::runtime::Field::blank) };
}

macro_rules! has_status {
    ($name:ident $status:ty) => {
        #[cfg(feature = "kube")]
        impl ::kube::core::object::HasStatus for $name {
            type Status = $status;

            fn status(&self) -> ::std::option::Option<&$status> {
                self.status.as_ref()
            }

            fn status_mut(&mut self) -> &mut ::std::option::Option<$status> {
                &mut self.status
            }
        }
    };
}

/// For a struct that cannot derive a trait, since a field's type lacks it. JSON has no NaN, so each
/// decoded value equals itself, and a `Value` hashes alike whatever the order of its keys.
macro_rules! by_json {
    (Eq for $name:ident) => {
        impl ::std::cmp::Eq for $name {}
    };
    (Hash for $name:ident) => {
        impl ::std::hash::Hash for $name {
            fn hash<__H: ::std::hash::Hasher>(&self, state: &mut __H) {
                ::std::hash::Hash::hash(&::serde_json::to_value(self).ok(), state);
            }
        }
    };
}

/// Conversions to and from types of k8s-openapi: those that are listed, or those of the same names in a module.
macro_rules! conversions {
    ($name:ident is $($peer:path),+) => {
        #[cfg(feature = "convert")]
        const _: () = {$(
            conversions!($name => $peer);
            conversions!($peer => $name);
        )+};
    };
    ($($module:ident)::+ { $($name:ident)* }) => {
        #[cfg(feature = "convert")]
        const _: () = {
            use ::k8s_openapi::$($module)::+ as peer;
            $(
                conversions!($name => peer::$name);
                conversions!(peer::$name => $name);
            )*
        };
    };
    ($from:ty => $to:ty) => {
        impl ::std::convert::TryFrom<$from> for $to {
            type Error = ::serde_json::Error;

            #[inline]
            fn try_from(value: $from) -> ::serde_json::Result<Self> {
                $crate::convert(&value)
            }
        }
    };
}

/// A struct whose fields are all optional. An entry is `field setter "key": Type`.
macro_rules! patch {
    ($name:ident $(is $api_version:literal $kind:literal)? {
        $($field:ident $setter:ident $key:literal: $type:ty,)*
        $(..$rest:ident $set_rest:ident: $rest_type:ty)?
    }) => {
        #[doc = concat!("The fields of a [`", stringify!($name), "`](super::", stringify!($name), ") that a patch sets.")]
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $name {
            $(pub $field: ::std::option::Option<$type>,)*
            $(pub $rest: $rest_type,)?
        }

        impl $name {
            $(
                #[must_use]
                pub fn $setter(mut self, value: impl $crate::runtime::Set<$type>) -> Self {
                    self.$field = ::std::option::Option::Some(value.into_field());
                    self
                }
            )*
            $(
                #[must_use]
                pub fn $set_rest(mut self, value: impl $crate::runtime::Set<$rest_type>) -> Self {
                    self.$rest = value.into_field();
                    self
                }
            )?
        }

        impl $crate::runtime::Encode for $name {}
        impl $crate::runtime::Encode for ::std::boxed::Box<$name> {}

        impl ::serde::Serialize for $name {
            fn serialize<__S: ::serde::Serializer>(&self, to: __S) -> ::std::result::Result<__S::Ok, __S::Error> {
                use ::serde::ser::SerializeMap as _;
                #[allow(unused_mut, reason = "a struct can be empty")]
                let mut map = to.serialize_map(::std::option::Option::None)?;
                $(
                    map.serialize_entry("apiVersion", $api_version)?;
                    map.serialize_entry("kind", $kind)?;
                )?
                $(if let ::std::option::Option::Some(value) = &self.$field {
                    map.serialize_entry($key, &$crate::runtime::Encoded(value))?;
                })*
                $(for (key, value) in &self.$rest {
                    map.serialize_entry(key, &$crate::runtime::Encoded(value))?;
                })?
                map.end()
            }
        }
    };
}

macro_rules! named_patch {
    ($name:ident) => {
        impl $name {
            /// Returns a patch that names an object, and sets nothing.
            pub fn new(name: impl ::std::convert::Into<::std::string::String>) -> Self {
                <Self as ::std::default::Default>::default().with_metadata(
                    $crate::meta::ObjectMeta {
                        name: ::std::option::Option::Some(name.into()),
                        ..::std::default::Default::default()
                    },
                )
            }
        }
    };
}
