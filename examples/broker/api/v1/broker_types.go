// Package v1 is version 1 of the Broker API.
// +groupName=brokers.example.com
package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Broker is a message broker on nodes of its own.
// +kubebuilder:object:root=true
type Broker struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what the broker should be.
	Spec BrokerSpec `json:"spec"`
}

// BrokerSpec is what a Broker should be.
type BrokerSpec struct {
	// taints go on the broker's nodes.
	Taints []corev1.Taint `json:"taints,omitempty"`

	// listeners are the ports that clients connect to.
	Listeners []corev1.ContainerPort `json:"listeners,omitempty"`

	// override is merged into the objects that the operator creates.
	Override *Override `json:"override,omitempty"`
}

// Override holds parts of built-in objects.
type Override struct {
	// service is merged into the broker's Service.
	Service *corev1.ServiceSpec `json:"service,omitempty"`

	// ports are added to the broker's container.
	Ports []corev1.ContainerPort `json:"ports,omitempty"`
}
