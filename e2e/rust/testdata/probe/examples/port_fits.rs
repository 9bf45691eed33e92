fn main() {
    let _ = k8s::api::networking::v1::ServiceBackendPort {
        name: None,
        number: Some(65535),
    };
}
