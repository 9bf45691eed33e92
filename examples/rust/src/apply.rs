//! Two managers share an object through server-side apply. Each owns only the fields that its patch sets.

use std::fmt::Debug;

use k8s::api::apps::v1::{self as apps, Deployment};
use k8s::api::core::v1 as core;
use k8s::meta::LabelSelector;
use k8s_openapi::NamespaceResourceScope;
use kube::api::{DeleteParams, Patch, PatchParams};
use kube::{Api, Client, Resource, ResourceExt};
use serde::{Serialize, de::DeserializeOwned};
use widgets::widgets_example_com::v1::{Widget, patch};

use crate::{NAME, Result, metadata};

pub async fn scale(client: &Client) -> Result<()> {
    let server = core::patch::Container::default()
        .with_name("server")
        .with_image("example.com/server");
    let template = core::patch::PodTemplateSpec::default()
        .with_metadata(metadata())
        .with_spec(core::patch::PodSpec::default().with_containers([server]));
    let selector = LabelSelector {
        match_labels: metadata().labels,
        ..Default::default()
    };
    let deployment = |spec| apps::patch::Deployment::new(NAME).with_spec(spec);
    let spec = apps::patch::DeploymentSpec::default;
    let whole = deployment(spec().with_selector(selector).with_template(template));
    share::<Deployment, _>(client, whole, deployment(spec().with_replicas(5))).await?;

    let widget = |spec| patch::Widget::new(NAME).with_spec(spec);
    let spec = patch::WidgetSpec::default;
    let whole = widget(spec().with_image("example.com/server").with_port(443));
    share::<Widget, _>(client, whole, widget(spec().with_min_replicas(5))).await
}

/// Applies two patches without force, and prints what the second manager owns.
async fn share<K, P>(client: &Client, whole: P, replicas: P) -> Result<()>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    K: Clone + Debug + DeserializeOwned,
    P: Debug + Serialize,
{
    let api: Api<K> = Api::namespaced(client.clone(), "default");
    let (owner, scaler) = (PatchParams::apply("owner"), PatchParams::apply("scaler"));
    api.patch(NAME, &owner, &Patch::Apply(whole)).await?;
    let scaled = api.patch(NAME, &scaler, &Patch::Apply(replicas)).await?;
    for entry in scaled.managed_fields() {
        if entry.manager == scaler.field_manager {
            let fields = serde_json::to_string(&entry.fields_v1)?;
            println!("{} scaler owns: {fields}", K::kind(&()));
        }
    }
    api.delete(NAME, &DeleteParams::default()).await?;
    Ok(())
}
