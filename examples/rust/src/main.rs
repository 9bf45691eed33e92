//! Uses generated types with kube-rs, on the cluster of a kubeconfig.

mod apply;
mod reconcile;
mod survey;

use std::fmt::Debug;
use std::pin::pin;

use futures::TryStreamExt;
use k8s::api::networking::v1::{
    Ingress, IngressBackend, IngressServiceBackend, IngressSpec, ServiceBackendPort,
};
use k8s::meta::ObjectMeta;
use k8s_openapi::NamespaceResourceScope;
use kube::api::{DeleteParams, ListParams, Patch, PatchParams, PostParams};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::core::DeserializeGuard;
use kube::runtime::wait::{await_condition, conditions};
use kube::runtime::watcher::{self, Event, watcher};
use kube::{Api, Client, Config, Resource, ResourceExt};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use widgets::widgets_example_com::v1::{Widget, WidgetSpec};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const NAME: &str = "tour";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let path = std::env::args().nth(1).ok_or("usage: tour KUBECONFIG")?;
    let options = KubeConfigOptions::default();
    let config = Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?;
    let client = Client::try_from(config)?;

    // A port of 70000 does not compile. One of 0 does, so validate finds it.
    for violation in ingress(0).validate().err().unwrap_or_default() {
        println!("invalid: {violation}");
    }
    let patch =
        json!({ "spec": { "defaultBackend": { "service": { "port": { "number": 65535 } } } } });
    let port = |ingress: Ingress| ingress.spec?.default_backend?.service?.port?.number;
    tour(&client, ingress(80), patch, port).await?;

    install_widgets(&client).await?;
    let widget = Widget {
        metadata: metadata(),
        spec: WidgetSpec {
            image: "example.com/server".into(),
            ..Default::default()
        },
        ..Default::default()
    };
    let patch = json!({ "spec": { "port": 443 } });
    tour(&client, widget, patch, |widget| widget.spec.port).await?;

    apply::scale(&client).await?;
    reconcile::run(&client).await?;
    survey::decode_everything(&client).await
}

fn metadata() -> ObjectMeta {
    ObjectMeta {
        name: Some(NAME.into()),
        labels: Some([("app".into(), NAME.into())].into()),
        ..Default::default()
    }
}

fn ingress(port: u16) -> Ingress {
    let service = IngressServiceBackend {
        name: "web".into(),
        port: Some(ServiceBackendPort {
            number: Some(port),
            ..Default::default()
        }),
    };
    Ingress {
        metadata: metadata(),
        spec: Some(IngressSpec {
            default_backend: Some(IngressBackend {
                service: Some(service),
                ..Default::default()
            }),
            ..Default::default()
        }),
        ..Default::default()
    }
}

async fn install_widgets(client: &Client) -> Result<()> {
    let (crds, crd) = (Api::all(client.clone()), Widget::crd());
    let (name, params) = (crd.name_any(), PatchParams::apply(NAME).force());
    crds.patch(&name, &params, &Patch::Apply(&crd)).await?;
    await_condition(crds, &name, conditions::is_crd_established()).await?;
    Ok(())
}

/// Creates, lists, watches, patches and deletes an object, and prints its port at each step.
async fn tour<K>(client: &Client, object: K, patch: Value, port: fn(K) -> Option<u16>) -> Result<()>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    K: Clone + Debug + Send + Serialize + DeserializeOwned + 'static,
{
    let kind = K::kind(&());
    let api: Api<K> = Api::namespaced(client.clone(), "default");
    let created = api.create(&PostParams::default(), &object).await?;
    println!("{kind} created: {:?}", port(created));
    for listed in api.list(&ListParams::default().labels("app=tour")).await? {
        println!("{kind} listed: {:?}", port(listed));
    }

    // The guard keeps one object that does not decode from failing the whole watch.
    let guarded: Api<DeserializeGuard<K>> = Api::namespaced(client.clone(), "default");
    let mut events = pin!(watcher(guarded, watcher::Config::default()));
    while let Some(event) = events.try_next().await? {
        match event {
            Event::InitApply(DeserializeGuard(Err(bad))) => {
                println!("{kind} skipped: {:?}: {}", bad.metadata.name, bad.error);
            }
            Event::InitDone => {
                let (params, patch) = (PatchParams::default(), Patch::Merge(&patch));
                let patched = api.patch(NAME, &params, &patch).await?;
                println!("{kind} patched: {:?}", port(patched));
            }
            Event::Apply(DeserializeGuard(Ok(changed))) if changed.name_any() == NAME => {
                println!("{kind} watched: {:?}", port(changed));
                break;
            }
            _ => {}
        }
    }
    api.delete(NAME, &DeleteParams::default()).await?;
    Ok(())
}
