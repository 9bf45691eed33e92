//! Names, built-in types, patches, and values at the edges.

use corners::Constraint;
use corners::example_com::v1::*;
use k8s_openapi::api::core::v1 as peer;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

fn decode<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_str(&value.to_string()).unwrap()
}

fn encode(value: &impl Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn each_use_has_a_name_in_its_own_module() {
    use kuberay_crd::ray_io::{v1, v1alpha1};
    let job: v1alpha1::RayJobSpecRayClusterSpecHeadGroupSpecTemplateSpecContainersReadinessProbe =
        v1::RayClusterSpecHeadGroupSpecTemplateSpecContainersLivenessProbe::default();
    assert_eq!(encode(&job), json!({}));

    use gateway_crd::gateway_networking_k8s_io::v1beta1::HTTPRouteSpecRulesMatchesMethod::GET;
    assert_eq!(GET.as_str(), "GET");
}

#[test]
fn embedded_types_convert() {
    use kuberay_crd::ray_io::v1;
    let given = json!({ "name": "a", "ports": [{ "containerPort": 80, "protocol": "UDP" }], "resources": { "limits": { "cpu": "1" } } });
    let ours: v1::RayClusterSpecHeadGroupSpecTemplateSpecContainers = decode(given.clone());
    let theirs = peer::Container::try_from(ours.clone()).unwrap();
    assert_eq!(encode(&theirs), given);
    assert_eq!(ours, theirs.try_into().unwrap());

    let limits = peer::ResourceRequirements::try_from(ours.resources.unwrap()).unwrap();
    assert_eq!(limits.limits.unwrap()["cpu"].0, "1");
    let from_go = certmanager_go::shared::core_v1::Toleration::default();
    assert_eq!(from_go, peer::Toleration::default().try_into().unwrap());
}

#[test]
fn the_configuration_chooses_types_and_names() {
    use tuned::ray_io::v1::{Head, HeadTemplateSpec, Job, patch};
    let pod = HeadTemplateSpec {
        containers: vec![peer::Container::default()],
        tolerations: Some(vec![peer::Toleration::default()]),
        ..Default::default()
    };
    let mut head = Head::default();
    head.template.spec = Some(pod);
    assert_eq!(decode::<Head>(encode(&head)), head);
    assert_eq!(encode(&Job::default())["kind"], "RayJob");
    let pod = patch::HeadTemplateSpec::default().with_tolerations([peer::Toleration::default()]);
    assert_eq!(encode(&pod), json!({ "tolerations": [{}] }));
}

#[test]
fn a_patch_sends_only_what_was_set() {
    use odd::odd_example_com::v2::patch::OddSpec;
    assert_eq!(encode(&OddSpec::default()), json!({}));
    let null = OddSpec::default().with_timeout(None);
    assert_eq!(encode(&null), json!({ "timeout": null }));

    let open = patch::CornerSpecOpen::default().with_extra([("a", json!(1))]);
    let spec = patch::CornerSpec::default()
        .with_port(80)
        .with_target("http")
        .with_share(5)
        .with_tier(CornerSpecTier::Hot)
        .with_filled(["a"])
        .with_labels([("a", "b")])
        .with_address(patch::CornerSpecAddress::default())
        .with_open(open);
    let want = json!({
        "apiVersion": "example.com/v1", "kind": "Corner", "metadata": { "name": "a" },
        "spec": {
            "port": 80, "target": "http", "share": 5, "tier": "hot", "filled": ["a"],
            "labels": { "a": "b" }, "address": {}, "open": { "a": 1 },
        },
    });
    assert_eq!(encode(&patch::Corner::new("a").with_spec(spec)), want);
}

#[test]
fn what_k8s_openapi_refuses_comes_back() {
    let late = |text| ("until", json!(text), json!(text));
    for (key, given, want) in [
        ("share", json!(3_000_000_000u32), json!("3000000000")),
        ("data", json!("aG\r\nl="), json!("aGk=")),
        late("9999-12-30T22:00:00.500Z"),
        late("9999-12-31T23:59:59Z"),
        late("9999-12-31T23:59:59.999999999Z"),
    ] {
        let spec: CornerSpec = decode(json!({ key: given }));
        assert_eq!(encode(&spec)[key], want);
    }
    let until = |text| decode::<CornerSpec>(json!({ "until": text })).until;
    for (given, want) in [
        ("00:00:00.1234567891Z", "01T00:00:00.123456789Z"),
        ("00:00:00x5-30:00", "02T06:00:00.5Z"),
    ] {
        let time = until(format!("2026-01-01T{given}"));
        assert_eq!(encode(&time), format!("2026-01-{want}"));
    }
    assert!(until("9999-12-31T00:00:00Z".into()) < until("9999-12-31T00:00:01Z".into()));

    let condition = json!({ "lastTransitionTime": "9999-12-31T23:59:59Z", "message": "", "reason": "A", "status": "True", "type": "A" });
    let given = json!({ "conditions": [condition], "notAfter": "9999-12-31T23:59:59Z" });
    let status: gateway_go::gateway_networking_k8s_io::v1::GatewayStatus = decode(given.clone());
    assert_eq!(encode(&status)["conditions"], given["conditions"]);
    let status: certmanager_go::cert_manager_io::v1::CertificateStatus = decode(given.clone());
    assert_eq!(encode(&status)["notAfter"], given["notAfter"]);
}

#[test]
fn validate_checks_constraints() {
    let spec = json!({ "labels": { "a": "abc" }, "level": 3, "note": "😀😀😀", "sparse": [1, 2, 3], "target": "A", "tier": "warm" });
    let violations = decode::<CornerSpec>(spec).validate().unwrap_err();
    assert_eq!(
        Vec::from_iter(violations.iter().map(ToString::to_string)),
        [
            "labels[a]: must have a length of at most 2",
            r#"level: must be one of ["1", "2"]"#,
            "sparse: must have at most 2 items",
            "target: must match ^[a-z]+$",
            r#"tier: must be one of ["hot", "cold"]"#,
        ]
    );
    assert_eq!(violations[2].constraint, Constraint::MaxItems(2));
    assert_eq!(violations[2].value, 3);
}

/// Programs read the fields of a violation, and build a time from all of its own.
#[test]
fn the_runtime_types_keep_their_fields() {
    let spec: CornerSpec = decode(json!({ "port": 0 }));
    let violations = spec.validate().unwrap_err();
    assert_eq!(violations.len(), 1);
    assert_eq!(violations[0].path, "port");
    assert_eq!(violations[0].constraint, Constraint::Between(1, 65535));
    let time = corners::DateTime {
        timestamp: k8s_openapi::jiff::Timestamp::MAX,
        digits: 0,
    };
    assert_eq!(encode(&time), "9999-12-30T22:00:00Z");
    let _: Option<k8s_openapi::apimachinery::pkg::util::intstr::IntOrString> = spec.share;
}

#[test]
fn a_kind_works_as_one_from_the_derive_macro() {
    use kube::core::object::HasSpec;
    use odd::odd_example_com::v1::{Odd, OddSpec};
    let new = Odd::new("a", OddSpec::default());
    assert_eq!(encode(&new)["metadata"], json!({ "name": "a" }));
    assert_eq!(new.spec, Some(OddSpec::default()));

    let mut bare = Odd::default();
    assert_eq!(bare.spec(), new.spec());
    assert_eq!(bare.spec, None);
    bare.spec_mut().timeout = Some(7);
    assert_eq!(encode(&bare)["spec"]["timeout"], 7);
}

#[test]
fn extra_traits_are_derived() {
    use derived::odd_example_com::v1::{Odd, OddSpecMode};
    use std::collections::{BTreeSet, HashSet};
    let named = |name| Odd::new(name, Default::default());
    assert_eq!(HashSet::from([named("a"), named("b"), named("a")]).len(), 2);
    assert_eq!(
        HashSet::from([tuned::ray_io::v1::RayCluster::default()]).len(),
        1
    );
    let node = derived::shared::tree_v1::Node::default;
    assert_eq!(BTreeSet::from([node(), node()]).len(), 1);

    let error: &dyn std::error::Error = &OddSpecMode::Quick;
    assert_eq!(error.to_string(), "fast");
}

#[test]
fn variants_say_which_value_they_are() {
    use odd::odd_example_com::v1::OddSpecMode::*;
    let values = [Fast, FastLowercase, OtherLiteral].map(|v| v.to_string());
    assert_eq!(values, ["Fast", "fast", "Other"]);
}
