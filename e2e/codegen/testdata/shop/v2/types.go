// +groupName=shop.example.com
// +kubebuilder:object:generate=true
// +k8s:defaulter-gen=TypeMeta
// +k8s:openapi-gen=true
// +k8s:openapi-model-package=com.example.shop.v2
package v2

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// +kubebuilder:object:root=true
// +kubebuilder:storageversion
type Shop struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              Spec `json:"spec"`
}

type Spec struct {
	Owner string `json:"owner,omitempty"`
	Size  int64  `json:"size,omitempty"`
	Tags  Tags   `json:"tags,omitempty"`
	// +listType=map
	// +listMapKey=name
	// +patchStrategy=merge
	// +patchMergeKey=name
	Ports  []Port          `json:"ports,omitempty"`
	Steps  []Port          `json:"steps,omitempty"`
	ByName map[Name]*Port  `json:"byName,omitempty"`
	Main   *Port           `json:"main,omitempty"`
	Set    map[Name]Member `json:"set,omitempty"`
	Grid   [][]Point       `json:"grid,omitempty"`
	Window Window          `json:"window,omitzero"`
}

type (
	Tags   []string
	Name   string
	Member struct{}
)

type Point struct {
	Y int32 `json:"y"`
	X int32 `json:"x"`
}

type Port struct {
	Name   string `json:"name"`
	Number int32  `json:"number,omitempty"`
	// +crdwright:keepInAnnotation
	Protocol string `json:"protocol,omitempty"`
}

type Window struct {
	Hours int32 `json:"hours,omitempty"`
	Rest  int32 `json:"rest,omitempty"`
}

// +kubebuilder:object:root=true
type Till struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              TillSpec `json:"spec"`
}

type TillSpec struct {
	// +default="EUR"
	Currency string `json:"currency,omitempty"`
	// +default=1
	// +kubebuilder:default=2
	Drawers *uint8 `json:"drawers,omitempty"`
	// +default=true
	Open *bool `json:"open,omitempty"`
	// +default=["cash","card"]
	Methods []string `json:"methods,omitempty"`
	// +default="1m0s"
	Idle *metav1.Duration `json:"idle,omitempty"`
	// +default={}
	Printer *Printer           `json:"printer,omitempty"`
	Spares  map[string]Printer `json:"spares,omitempty"`
	Float   *resource.Quantity `json:"float,omitempty"`
	Port    intstr.IntOrString `json:"port,omitzero"`
}

type Printer struct {
	// +default=80
	// +kubebuilder:validation:Minimum=40
	Width int32 `json:"width,omitempty"`
}
