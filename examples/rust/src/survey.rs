//! Decodes every built-in object of a cluster.

use k8s::api::{
    apps, batch, coordination, core, discovery, events, flowcontrol, networking, rbac, scheduling,
};
use k8s::apiextensions_apiserver::pkg::apis::apiextensions;
use k8s::kube_aggregator::pkg::apis::apiregistration;
use k8s_openapi::Resource;
use kube::api::{ApiResource, DynamicObject, ListParams};
use kube::discovery::{Discovery, verbs};
use kube::{Api, Client};
use serde_json::Value;

use crate::Result;

pub async fn decode_everything(client: &Client) -> Result<()> {
    let discovery = Discovery::new(client.clone()).exclude(&["widgets.example.com"]);
    for group in discovery.run().await?.groups_alphabetical() {
        for (resource, capabilities) in group.recommended_resources() {
            // What cannot be watched is not stored.
            if !capabilities.supports_operation(verbs::WATCH) {
                continue;
            }
            let api: Api<DynamicObject> = Api::all_with(client.clone(), &resource);
            let objects = api.list(&ListParams::default()).await?.items;
            for object in &objects {
                decode(&resource, &serde_json::to_string(object)?)?;
            }
            if !objects.is_empty() {
                println!(
                    "decoded {}/{}: {}",
                    resource.api_version,
                    resource.kind,
                    objects.len()
                );
            }
        }
    }
    Ok(())
}

fn decode(resource: &ApiResource, json: &str) -> Result<()> {
    macro_rules! kinds {
        ($($kind:ty,)*) => {$(
            if resource.api_version == <$kind>::API_VERSION && resource.kind == <$kind>::KIND {
                let object: $kind = serde_json::from_str(json)?;
                object.validate().map_err(|mut violations| violations.remove(0))?;
                let again = serde_json::from_str(&serde_json::to_string(&object)?)?;
                if !holds(&again, &serde_json::from_str(json)?) {
                    return Err(format!("{json} came back as {again}").into());
                }
                return Ok(());
            }
        )*};
    }
    kinds! {
        apiextensions::v1::CustomResourceDefinition,
        apiregistration::v1::APIService,
        apps::v1::Deployment,
        apps::v1::StatefulSet,
        batch::v1::Job,
        coordination::v1::Lease,
        core::v1::ConfigMap,
        core::v1::Endpoints,
        core::v1::Event,
        core::v1::Namespace,
        core::v1::Node,
        core::v1::Pod,
        core::v1::Service,
        core::v1::ServiceAccount,
        discovery::v1::EndpointSlice,
        events::v1::Event,
        flowcontrol::v1::FlowSchema,
        flowcontrol::v1::PriorityLevelConfiguration,
        networking::v1::IPAddress,
        networking::v1::Ingress,
        networking::v1::ServiceCIDR,
        rbac::v1::ClusterRole,
        rbac::v1::ClusterRoleBinding,
        rbac::v1::Role,
        rbac::v1::RoleBinding,
        scheduling::v1::PriorityClass,
    }
    Err(format!(
        "add {}/{} to the survey",
        resource.api_version, resource.kind
    )
    .into())
}

/// Reports whether `got` has all that `want` has, nulls aside.
fn holds(got: &Value, want: &Value) -> bool {
    match (got, want) {
        (_, Value::Null) => true,
        (_, Value::Object(want)) => want.iter().all(|(key, want)| holds(&got[key], want)),
        (Value::Array(got), Value::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(got, want)| holds(got, want))
        }
        (Value::Number(got), Value::Number(want)) if got.is_f64() => got.as_f64() == want.as_f64(),
        _ => got == want,
    }
}
