//! A controller, written as it would be for a type of kube's derive macro.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::TryStreamExt;
use k8s::meta::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use kube::api::{DeleteParams, PostParams};
use kube::core::object::{HasSpec, HasStatus};
use kube::runtime::controller::{Action, Controller};
use kube::runtime::watcher;
use kube::{Api, Client, ResourceExt};
use widgets::widgets_example_com::v1::{Widget, WidgetSpec, WidgetStatus};

use crate::Result;

const NAME: &str = "reconciled";

/// Returns the condition that reports on the widget's present spec, if it has one yet.
fn report(widget: &Widget) -> Option<&Condition> {
    let mut conditions = widget.status()?.conditions.iter().flatten();
    conditions.find(|c| c.observed_generation == widget.metadata.generation)
}

async fn reconcile(widget: Arc<Widget>, api: Arc<Api<Widget>>) -> kube::Result<Action> {
    if report(&widget).is_none() {
        let ready = Condition {
            type_: "Ready".into(),
            status: "True".into(),
            reason: "Serving".into(),
            message: format!("serving {}", widget.spec().image),
            observed_generation: widget.metadata.generation,
            last_transition_time: Time(Timestamp::now()),
        };
        let mut next = Widget::clone(&widget);
        *next.status_mut() = Some(WidgetStatus {
            conditions: Some(vec![ready]),
        });
        let (name, params) = (widget.name_any(), PostParams::default());
        api.replace_status(&name, &params, &next).await?;
    }
    Ok(Action::await_change())
}

/// Creates a widget and then changes it, and runs the controller until it has reported on both specs.
pub async fn run(client: &Client) -> Result<()> {
    let api: Api<Widget> = Api::namespaced(client.clone(), "default");
    let spec = WidgetSpec {
        image: "example.com/server".into(),
        ..Default::default()
    };
    let params = PostParams::default();
    api.create(&params, &Widget::new(NAME, spec)).await?;

    let config = watcher::Config::default().fields(&format!("metadata.name={NAME}"));
    let retry = |_, _: &kube::Error, _| Action::requeue(Duration::from_secs(1));
    let controller = Controller::new(api.clone(), config);
    let mut runs = pin!(controller.run(reconcile, retry, Arc::new(api.clone())));
    while runs.try_next().await?.is_some() {
        let mut widget = api.get(NAME).await?;
        let Some(ready) = report(&widget) else {
            continue;
        };
        let generation = ready.observed_generation.unwrap_or_default();
        let message = &ready.message;
        println!("Widget reconciled: generation {generation}, {message}");
        if generation > 1 {
            break;
        }
        widget.spec_mut().image = "example.com/other".into();
        api.replace(NAME, &params, &widget).await?;
    }
    api.delete(NAME, &DeleteParams::default()).await?;
    Ok(())
}
