package rules

import "strings"

func autoscalingRules() table {
	reference := []rule{text("kind name", pathSegment)}
	target := each("scaleTargetRef", func(n *node) {
		if version := n.get("apiVersion"); strings.Count(version.text(), "/") > 1 ||
			n.textOf("kind") != "ReplicationController" && strings.IndexByte(version.text(), '/') < 1 {
			version.lacks("needs the group of the target, as in apps/v1")
		}
	}).from(34)
	utilization := []rule{each("target", func(n *node) {
		if n.choice([]string{"averageUtilization", "averageValue"}) == 0 {
			n.lacks("needs averageUtilization or averageValue")
		}
	})}
	return table{
		"autoscaling.v1.HorizontalPodAutoscalerSpec": {target},
		"autoscaling.v2.HorizontalPodAutoscalerSpec": {target},
		"autoscaling.v1.CrossVersionObjectReference": reference,
		"autoscaling.v2.CrossVersionObjectReference": reference,
		"autoscaling.v2.MetricSpec": {
			enum("type", "", "Resource", "ContainerResource", "Pods", "Object", "External"),
			is("type", "Resource").require("resource"),
			is("type", "ContainerResource").require("containerResource"),
			is("type", "Pods").require("pods"),
			is("type", "Object").require("object"),
			is("type", "External").require("external"),
			atMostOne("resource", "containerResource", "pods", "object", "external"),
		},
		"autoscaling.v2.ResourceMetricSource": utilization,
		"autoscaling.v2.ContainerResourceMetricSource": {
			utilization[0],
			text("name", containerResource),
			text("container", dnsLabel),
		},
		"autoscaling.v2.PodsMetricSource":     {each("target", func(n *node) { n.require("averageValue") })},
		"autoscaling.v2.ObjectMetricSource":   {each("target", without("averageValue").require("value").check)},
		"autoscaling.v2.ExternalMetricSource": {each("target", exactlyOne("value", "averageValue").check)},
		"autoscaling.v2.MetricIdentifier":     {text("name", pathSegment)},
		"autoscaling.v2.MetricTarget": {
			enum("type", "", "Utilization", "Value", "AverageValue"),
			each("value averageValue", checkPositive),
		},
		"autoscaling.v2.HPAScalingRules": {
			enum("selectPolicy", "Max", "Min", "Disabled"),
			each("policies", func(n *node) { n.parent.require(n.key) }),
		},
		"autoscaling.v2.HPAScalingPolicy": {enum("type", "", "Pods", "Percent")},
	}
}
