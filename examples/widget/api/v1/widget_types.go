package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Widget is a server that runs as a set of replicas.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Widget struct {
	metav1.TypeMeta `json:",inline"`

	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is the desired state of the widget.
	// +required
	Spec WidgetSpec `json:"spec,omitzero"`

	// status is the observed state of the widget.
	// +optional
	Status WidgetStatus `json:"status,omitzero"`
}

// WidgetSpec is the desired state of a Widget.
// +kubebuilder:validation:XValidation:rule="!has(self.maxReplicas) || self.minReplicas <= self.maxReplicas",message="minReplicas must not exceed maxReplicas"
type WidgetSpec struct {
	// image is the container image of the server.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	Image string `json:"image,omitempty"`

	// port is the TCP port on which the server listens.
	// +optional
	// +default=8080
	// +kubebuilder:validation:Minimum=1
	Port uint16 `json:"port,omitempty"`

	// memory is the most memory that one replica may use, such as 256Mi.
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`

	// timeout is how long a request may take, such as 1m30s.
	// +optional
	// +default="30s"
	Timeout *metav1.Duration `json:"timeout,omitempty"`

	// minReplicas is the fewest replicas to run.
	// +optional
	// +default=1
	// +kubebuilder:validation:Minimum=0
	MinReplicas *int32 `json:"minReplicas,omitempty"`

	// maxReplicas is the most replicas to run. If it is omitted, there is no limit.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MaxReplicas int32 `json:"maxReplicas,omitempty"`
}

// WidgetStatus is the observed state of a Widget.
// +kubebuilder:validation:MinProperties=1
type WidgetStatus struct {
	// conditions holds the latest observations. Ready is true once minReplicas replicas serve requests.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=8
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// WidgetList is a list of Widgets.
// +kubebuilder:object:root=true
type WidgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Widget `json:"items"`
}
