//! The macros that turn a table of fields into trait implementations. They compile much faster than
//! serde's derives, and one table serves JSON, `validate` and schemars alike.
#![allow(unused_macros, reason = "which are used depends on the features")]

/// An entry is `field: "key"`, then its range, its default as JSON, and `as null` if `None` is
/// written out. `..field` takes the keys that no entry names.
macro_rules! object {
    ($name:ident $(is $api_version:literal $kind:literal)? {
        $($field:ident: $key:literal $(in $min:literal..=$max:literal)? $(= $default:literal)? $(as $null:ident)?,)*
        $(..$rest:ident)?
    }) => {
        const _: () = {
            use $crate::runtime as rt;

            impl $name {
                /// Checks every integer in this value against its range.
                ///
                /// # Errors
                ///
                /// Returns each integer that is out of range, with its path.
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
                const KEYS: &'static [rt::Key] = &[$(rt::Key {
                    name: $key,
                    range: either!([$(rt::Range::Between($min, $max))?] [rt::Range::Any]),
                    default: either!([$($default)?] [""]),
                    nullable: either!([$(!stringify!($null).is_empty())?] [false]),
                },)*];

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
        leaf!($name);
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

/// For a type that reads itself and holds no integer to check.
macro_rules! leaf {
    ($name:ty $(, $blank:expr)?) => {
        impl $crate::runtime::Field for $name {
            #[inline]
            fn blank() -> Self {
                either!([$($blank)?] [::std::default::Default::default()])
            }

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

/// Conversions to and from the type of the same name in a module of k8s-openapi.
macro_rules! conversions {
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
