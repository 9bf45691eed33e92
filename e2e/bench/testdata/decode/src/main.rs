//! Prints the nanoseconds that the fastest of five decodings of a Pod list takes.

use std::time::Instant;

use k8s_openapi::{List, ListableResource};
use serde::de::DeserializeOwned;
use serde_json::Value;

const PODS: usize = 5000;

fn measure<Pod: ListableResource + DeserializeOwned>(text: &str) -> u128 {
    let once = |_| {
        let start = Instant::now();
        let list: List<Pod> = serde_json::from_str(text).unwrap();
        let nanos = start.elapsed().as_nanos();
        assert_eq!(list.items.len(), PODS);
        nanos
    };
    (0..5).map(once).min().unwrap()
}

fn main() {
    let pod: Value = serde_json::from_str(include_str!("pod.json")).unwrap();
    let items = vec![pod.to_string(); PODS].join(",");
    let text = format!(r#"{{"metadata":{{}},"items":[{items}]}}"#);
    let nanos = match std::env::args().nth(1).as_deref() {
        Some("crdwright") => measure::<k8s::api::core::v1::Pod>(&text),
        Some("k8s-openapi") => measure::<k8s_openapi::api::core::v1::Pod>(&text),
        _ => panic!("name crdwright or k8s-openapi"),
    };
    println!("{nanos}");
}
