//! Answers each line "TYPE JSON" with the JSON that the type writes after reading it.
//! With the argument "judge" it answers "valid", or with the violations or the decoding error.

use std::env::args;
use std::io::stdin;

use serde::{Serialize, de::DeserializeOwned};

fn answer<T: Serialize + DeserializeOwned, V: ToString>(
    json: &str,
    validate: fn(&T) -> Result<(), Vec<V>>,
) -> serde_json::Result<String> {
    let value = serde_json::from_str(json)?;
    if args().len() == 1 {
        return serde_json::to_string(&value);
    }
    Ok(match validate(&value) {
        Ok(()) => "valid".into(),
        Err(all) => format!("{:?}", Vec::from_iter(all.iter().map(V::to_string))),
    })
}

macro_rules! kinds {
    ($($name:literal $kind:ty,)*) => {
        fn dispatch(name: &str, json: &str) -> serde_json::Result<String> {
            match name {
                $($name => answer(json, <$kind>::validate),)*
                _ => panic!("{name} is not in kinds.rs"),
            }
        }
    };
}

// The test writes this file.
include!("kinds.rs");

fn main() {
    for line in stdin().lines() {
        let line = line.unwrap();
        let (name, json) = line.split_once(' ').unwrap();
        match dispatch(name, json) {
            Ok(json) => println!("{json}"),
            Err(error) if args().len() > 1 => println!("undecodable: {error}"),
            Err(error) => {
                let end = error.column().min(json.len());
                let near = &json.as_bytes()[end.saturating_sub(200)..end];
                panic!("{name}: {error}: ...{}", String::from_utf8_lossy(near));
            }
        }
    }
}
