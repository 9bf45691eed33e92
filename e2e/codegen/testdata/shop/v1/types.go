// +groupName=shop.example.com
// +kubebuilder:object:generate=true
// +crdwright:hub=v2
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/conversion"

	v2 "example.com/backup/shop/v2"
)

// +kubebuilder:object:root=true
type Shop struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              Spec `json:"spec"`
}

type Spec struct {
	// +crdwright:convertsTo=owner
	Keeper string `json:"keeper,omitempty"`
	// +crdwright:keepInAnnotation
	Fax    *string         `json:"fax,omitempty"`
	Size   int32           `json:"size,omitempty"`
	Tags   Tags            `json:"tags,omitempty"`
	Ports  []Port          `json:"ports,omitempty"`
	Steps  []Port          `json:"steps,omitempty"`
	ByName map[Name]*Port  `json:"byName,omitempty"`
	Main   *Port           `json:"main,omitempty"`
	Set    map[Name]Member `json:"set,omitempty"`
	Grid   [][]Cell        `json:"grid,omitempty"`
	Window Window          `json:"window,omitzero"`
}

type (
	Tags   []string
	Name   string
	Member struct{}
)

type Cell struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
}

type Port struct {
	Name   string `json:"name"`
	Number int32  `json:"number,omitempty"`
}

type Window struct {
	Minutes int32 `json:"minutes,omitempty"`
}

func Convert_v1_Window_To_v2_Window(in *Window, out *v2.Window, s conversion.Scope) error {
	out.Hours, out.Rest = in.Minutes/60, in.Minutes%60
	return autoConvert_v1_Window_To_v2_Window(in, out, s)
}

func Convert_v2_Window_To_v1_Window(in *v2.Window, out *Window, s conversion.Scope) error {
	out.Minutes = in.Hours*60 + in.Rest
	return autoConvert_v2_Window_To_v1_Window(in, out, s)
}
