// Package v1 has types with unmarshalers of their own, under schemas that admit too much.
// +groupName=choosy.example.test
package v1

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Rollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   RolloutSpec   `json:"spec"`
	Status RolloutStatus `json:"status,omitzero"`
}

type RolloutSpec struct {
	// +kubebuilder:validation:MinLength=3
	Owner string `json:"owner"`
	// +kubebuilder:validation:MaxItems=8
	Steps   []Step   `json:"steps,omitempty"`
	Webhook *Address `json:"webhook,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="has(self.window) == (self.mode == 'Timed')"
type Step struct {
	// +kubebuilder:validation:Enum=Now;Timed
	Mode     string             `json:"mode"`
	Window   *Window            `json:"window,omitempty"`
	Versions map[string]Version `json:"versions,omitempty"`
}

type RolloutStatus struct {
	Phase Phase `json:"phase,omitempty"`
}

// A Version has a pattern that does not bound its numbers.
// +kubebuilder:validation:Pattern=`^v[0-9]+\.[0-9]+$`
type Version string

func (v *Version) UnmarshalText(text []byte) error {
	var major, minor uint16
	*v = Version(text)
	_, err := fmt.Sscanf(string(text), "v%d.%d", &major, &minor)
	return err
}

// An Address panics where it has no host.
// +kubebuilder:validation:Format=uri
type Address string

func (a *Address) UnmarshalText(text []byte) error {
	u, err := url.ParseRequestURI(string(text))
	if err == nil {
		*a = Address(strings.Fields(u.Host)[0])
	}
	return nil
}

type Window struct {
	From int32 `json:"from"`
	To   int32 `json:"to"`
}

func (w *Window) UnmarshalJSON(data []byte) error {
	type plain Window
	if err := json.Unmarshal(data, (*plain)(w)); err != nil || w.From <= w.To {
		return err
	}
	return errors.New("the window ends before it starts")
}

type Phase string

const (
	Waiting Phase = "Waiting"
	Done    Phase = "Done"
)

func (p *Phase) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*string)(p)); err != nil || *p == Waiting || *p == Done {
		return err
	}
	return fmt.Errorf("unknown phase %s", data)
}
