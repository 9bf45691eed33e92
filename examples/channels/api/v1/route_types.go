// Package v1 is the routing API.
// +groupName=example.com
// +kubebuilder:object:generate=true
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Route sends requests to a backend.
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name=Backend,type=string,JSONPath=.spec.backend
// +kubebuilder:printcolumn:name=Backoff,type=string,JSONPath=.spec.retry.backoff
type Route struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RouteSpec `json:"spec"`
}

// RouteSpec says where requests go.
// +k8s:ifEnabled(Retries)=+kubebuilder:validation:XValidation:rule="!has(self.retry) || self.attempts > 1",message="retry needs two attempts"
type RouteSpec struct {
	// backend is the name of a Service.
	// +kubebuilder:validation:MaxLength=63
	Backend string `json:"backend"`

	// protocol is the one that the backend speaks.
	Protocol Protocol `json:"protocol"`

	// attempts is how often a request is sent.
	//
	// +k8s:ifEnabled(Retries)=+crdwright:paragraph
	// A request is only repeated if the backend has not answered.
	//
	// +kubebuilder:validation:Minimum=1
	// +k8s:ifEnabled(Retries)=+kubebuilder:validation:Maximum=10
	// +k8s:ifDisabled(Retries)=+kubebuilder:validation:Maximum=1
	Attempts int32 `json:"attempts"`

	// retry says how a request is repeated.
	// +crdwright:gate=Retries
	Retry *Retry `json:"retry,omitempty"`
}

// Retry says how a request is repeated.
type Retry struct {
	// backoff is the time between two attempts.
	Backoff metav1.Duration `json:"backoff"`
}

// Protocol is an application protocol.
// +k8s:enum
type Protocol string

// The protocols.
const (
	HTTP Protocol = "HTTP"
	// +crdwright:gate=Streams
	GRPC Protocol = "GRPC"
)
