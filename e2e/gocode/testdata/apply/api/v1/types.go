// +groupName=apply.example.test
// +kubebuilder:object:generate=true
// +kubebuilder:ac:generate=true
package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.test/m/shared"
)

var SchemeGroupVersion = schema.GroupVersion{Group: "apply.example.test", Version: "v1"}

// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=fl
// +kubebuilder:subresource:status
type Fleet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   FleetSpec   `json:"spec"`
	Status FleetStatus `json:"status,omitzero"`
}

// +kubebuilder:object:root=true
type FleetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Fleet `json:"items"`
}

type FleetSpec struct {
	Common        `json:",inline"`
	*Extra        `json:",inline"`
	Limits        `json:"limits,omitzero"`
	shared.Mapped `json:",inline"`
	shared.Plain  `json:",inline"`

	// size is how many ships sail.
	//
	//	An indented line.
	Size *int32 `json:"size,omitempty"`
	Mode Mode   `json:"mode,omitempty"`
	// +listType=map
	// +listMapKey=name
	// +listMapKey=protocol
	Ports []Port `json:"ports,omitempty"`
	// +listType=set
	Tags     []Text                `json:"tags,omitempty"`
	Args     []string              `json:"args,omitempty"`
	Data     []byte                `json:"data,omitempty"`
	Crews    map[string]Crew       `json:"crews,omitempty"`
	Spare    []*Crew               `json:"spare,omitempty"`
	Later    *[]Crew               `json:"later,omitempty"`
	Words    *[]string             `json:"words,omitempty"`
	Routes   Routes                `json:"routes,omitempty"`
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	Budget   resource.Quantity     `json:"budget,omitzero"`
	Requests corev1.ResourceList   `json:"requests,omitempty"`
	Surge    *intstr.IntOrString   `json:"surge,omitempty"`
	Config   *runtime.RawExtension `json:"config,omitempty"`
	Template *Template             `json:"template,omitempty"`
	Imported []shared.Mapped       `json:"imported,omitempty"`
	Nothing  *Empty                `json:"nothing,omitempty"`
	Cache    Cache                 `json:"-"`
}

type (
	Mode   string
	Text   = string
	Routes []Route
	Empty  struct{}
)

type Common struct {
	Owner string `json:"owner,omitempty"`
}

type Extra struct {
	Remark string `json:"remark,omitempty"`
}

type Limits struct {
	Depth int32 `json:"depth,omitempty"`
}

type Port struct {
	Name string `json:"name"`
	// +kubebuilder:default=TCP
	Protocol string `json:"protocol,omitempty"`
	Number   int32  `json:"number,omitempty"`
}

type Crew struct {
	Count int32 `json:"count,omitempty"`
}

type Route struct {
	To string `json:"to"`
}

type Cache struct {
	Hits int64 `json:"hits"`
}

type Unused struct {
	Name string `json:"name"`
}

type Template struct {
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Image string `json:"image,omitempty"`
}

type FleetStatus struct {
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type Harbor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
}

// +genclient
// +genclient:noStatus
// +genclient:method=GetScale,verb=get,subresource=scale,result=k8s.io/api/autoscaling/v1.Scale
// +kubebuilder:object:root=true
type Dock struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Status string `json:"status,omitempty"`
}

// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=wr
// +kubebuilder:ac:generate=false
type Wreck struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
}
