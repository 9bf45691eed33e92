// +kubebuilder:object:generate=true
package v1

import "k8s.io/apimachinery/pkg/runtime/schema"

// SchemeGroupVersion is here only because applyconfiguration-gen refers to it.
var SchemeGroupVersion = schema.GroupVersion{Group: "common.example.com", Version: "v1"}

type Port struct {
	Name   string `json:"name"`
	Number int32  `json:"number,omitempty"`
}
