//! Answers each line "TYPE JSON" with the JSON that the type writes after reading it.

use std::io::stdin;

use serde::{Serialize, de::DeserializeOwned};

fn recode<T: Serialize + DeserializeOwned>(json: &str) -> serde_json::Result<String> {
    serde_json::to_string(&serde_json::from_str::<T>(json)?)
}

macro_rules! kinds {
    ($($name:literal $kind:ty,)*) => {
        fn dispatch(name: &str, json: &str) -> serde_json::Result<String> {
            match name {
                $($name => recode::<$kind>(json),)*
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
            Err(error) => {
                let end = error.column().min(json.len());
                let near = &json.as_bytes()[end.saturating_sub(200)..end];
                panic!("{name}: {error}: ...{}", String::from_utf8_lossy(near));
            }
        }
    }
}
