// Package v1 is version 1 of the Widget API.
// +groupName=widgets.example.com
// +kubebuilder:object:generate=true
package v1
