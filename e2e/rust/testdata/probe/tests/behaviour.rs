use k8s::api::{apps, core, flowcontrol, networking};
use k8s_openapi::jiff::SignedDuration;
use k8s_openapi::schemars::generate::SchemaSettings;
use k8s_openapi::{ListableResource, Resource};
use kube::core::CustomResourceExt;
use odd::odd_example_com::{v1, v2};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

fn decode<T: DeserializeOwned>(value: Value) -> serde_json::Result<T> {
    serde_json::from_str(&value.to_string())
}

fn encode(value: &impl Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn integers_are_as_narrow_as_their_range() {
    let _: Option<u16> = networking::v1::ServiceBackendPort::default().number;
    let _: Option<u32> = apps::v1::DeploymentSpec::default().replicas;
    let _: Option<u8> =
        flowcontrol::v1::LimitedPriorityLevelConfiguration::default().lendable_percent;
    let _: Option<i32> = apps::v1::StatefulSetSpec::default().revision_history_limit;
    let _: Option<i32> = k8s::api::discovery::v1::EndpointPort::default().port;
    let _: Option<i32> = wire::api::networking::v1::ServiceBackendPort::default().number;
}

#[test]
fn a_value_outside_the_type_is_an_error() {
    for number in [json!(65536), json!(-1), json!(1.5)] {
        assert!(decode::<networking::v1::ServiceBackendPort>(json!({ "number": number })).is_err());
    }
}

#[test]
fn validate_gives_paths() {
    let spec = json!({
        "replicas": 2147483648u32,
        "template": { "spec": { "containers": [{}, { "ports": [{ "containerPort": 0 }] }] } },
    });
    let violations = decode::<apps::v1::DeploymentSpec>(spec)
        .unwrap()
        .validate()
        .unwrap_err();
    let paths: Vec<_> = violations.iter().map(|v| v.path.as_str()).collect();
    assert_eq!(
        paths,
        [
            "replicas",
            "template.spec.containers[1].ports[0].containerPort"
        ]
    );

    let port = |number| wire::api::networking::v1::ServiceBackendPort { name: None, number };
    assert!(port(Some(70000)).validate().is_err());
    assert!(port(Some(65535)).validate().is_ok());

    let spec: v1::OddSpec = decode(json!({ "weights": { "a": [1, 101] } })).unwrap();
    assert_eq!(
        spec.validate().unwrap_err()[0].to_string(),
        "weights[a][1]: 101 is not between 1 and 100"
    );
}

#[test]
fn missing_and_null_fields_are_as_in_k8s_openapi() {
    for object in [
        json!({}),
        json!({ "name": null, "image": null, "ports": [{}], "unknown": [1] }),
        json!({ "name": "a", "args": [], "resources": { "limits": { "cpu": 1 } } }),
    ] {
        let peer: k8s_openapi::api::core::v1::Container = decode(object.clone()).unwrap();
        assert_eq!(
            encode(&decode::<core::v1::Container>(object).unwrap()),
            encode(&peer)
        );
    }
    let empty = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": {} });
    assert_eq!(
        encode(&decode::<core::v1::ConfigMap>(json!({})).unwrap()),
        empty
    );
    assert!(decode::<core::v1::ConfigMap>(json!({ "kind": "Secret" })).is_err());
}

#[test]
fn conversions_check_the_range() {
    use k8s_openapi::api::networking::v1::ServiceBackendPort as Peer;
    let peer = |number| Peer {
        name: None,
        number: Some(number),
    };
    let ours = networking::v1::ServiceBackendPort::try_from(peer(80)).unwrap();
    assert_eq!(ours.number, Some(80));
    assert_eq!(Peer::try_from(ours).unwrap(), peer(80));
    assert!(networking::v1::ServiceBackendPort::try_from(peer(70000)).is_err());
}

#[test]
fn kube_accepts_the_types() {
    use kube::api::{Attach, Evict, Execute, Log};
    fn pod<K: Log + Evict + Execute + Attach + ListableResource>() {}
    fn restartable<K: kube::core::util::Restart>() {}
    pod::<core::v1::Pod>();
    restartable::<apps::v1::Deployment>();
    let _ = kube::runtime::Controller::<v1::Odd>::new;
    let url = <core::v1::Endpoints as kube::Resource>::url_path(&(), Some("a"));
    assert_eq!(url, "/api/v1/namespaces/a/endpoints");
    assert_eq!(k8s::api::autoscaling::v1::Scale::URL_PATH_SEGMENT, "scale");
    let _: Option<k8s_openapi::ClusterResourceScope> =
        None::<<core::v1::Namespace as Resource>::Scope>;
}

#[test]
fn schemas_have_formats_that_the_server_knows() {
    let generator = SchemaSettings::openapi3().into_generator();
    let schema = generator.into_root_schema_for::<networking::v1::ServiceBackendPort>();
    let want = json!({ "type": "integer", "format": "int32", "minimum": 1, "maximum": 65535 });
    assert_eq!(schema.as_value()["properties"]["number"], want);
}

#[test]
fn enums_keep_unknown_values() {
    for text in ["Fast", "!=", "", "Other", "new"] {
        let mode: v1::OddSpecMode = decode(json!(text)).unwrap();
        assert_eq!(matches!(mode, v1::OddSpecMode::Other(_)), text == "new");
        assert_eq!(encode(&mode), json!(text));
    }
}

#[test]
fn defaults_apply() {
    let spec: v1::OddSpec = decode(json!({ "mode": null })).unwrap();
    assert_eq!(spec, v1::OddSpec::default());
    let want = json!({ "limits": { "a": 1 }, "mode": "Fast", "timeout": 5 });
    assert_eq!(encode(&spec), want);
    // A value replaces the default, and so does null where the schema allows it.
    let given = json!({ "limits": { "b": 2 }, "mode": "", "timeout": null });
    assert_eq!(
        encode(&decode::<v1::OddSpec>(given.clone()).unwrap()),
        given
    );
}

#[test]
fn odd_names_and_unknown_fields_come_back() {
    let given = json!({
        "limits": {}, "mode": "Fast", "timeout": 1,
        "type": "a", "self": "b", "größe": "c", "fooBar": "d", "foo_bar": "e", "foo-bar": "f", "3d": "g", "": "h",
        "open": { "extra": "i", "unknown": [1, null] }, "sparse": [1, null],
        "data": "AQI=", "times": ["2024-01-01T00:00:00Z", "2024-01-01T00:00:00.000000Z", "2024-01-01T00:00:00.123456789Z"],
    });
    let spec: v1::OddSpec = decode(given.clone()).unwrap();
    assert_eq!(spec.data.as_ref().unwrap().0, [1, 2]);
    assert_eq!(encode(&spec), given);
}

#[test]
fn recursive_types_come_back() {
    let given = json!({ "next": { "children": [{ "twin": { "node": {} } }] } });
    assert_eq!(
        encode(&decode::<odd::shared::tree_v1::Node>(given.clone()).unwrap()),
        given
    );
}

#[test]
fn every_served_version_has_the_definition() {
    assert_eq!(v1::Odd::crd(), v2::Odd::crd());
    assert_eq!(v1::Odd::crd().spec.versions.len(), 3);
    assert_eq!(v2::Odd::crd_name(), "odds.odd.example.com");
    assert_eq!(v2::Odd::API_VERSION, "odd.example.com/v2");
    let schema = encode(&v1::Odd::crd().spec.versions[0].schema);
    assert!(
        schema["openAPIV3Schema"]["description"]
            .as_str()
            .unwrap()
            .contains("\"# \u{202e}😀")
    );
}

#[test]
fn durations_parse_as_in_go() {
    for (text, nanos) in [
        ("0", Some(0)),
        ("1.5h30m", Some(7_200_000_000_000)),
        ("-.5µs", Some(-500)),
        ("1.s", Some(1_000_000_000)),
        ("9223372036854775807ns", Some(i64::MAX)),
        ("9223372036854775808ns", None),
        ("1d", None),
        ("1", None),
        (".s", None),
        ("", None),
    ] {
        assert_eq!(
            odd::Duration::from(text).parse(),
            nanos.map(SignedDuration::from_nanos),
            "{text}"
        );
    }
    assert_eq!(
        odd::Duration::from(std::time::Duration::from_millis(10_500)).0,
        "10.5s"
    );
    assert_eq!(
        odd::Duration::from(std::time::Duration::from_secs(10)).0,
        "10s"
    );
}
