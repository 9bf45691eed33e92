package runtime

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The other version of a port has no weight.
type port struct {
	Name   string `json:"name"`
	Number int    `json:"number"`
	Weight int    `json:"weight,omitempty"`
}

type ports struct {
	Keyed, Plain []port
	ByZone       map[string]port
}

func walkPort(kept *keptFields, path string, p *port) { keepField(kept, path+".weight", &p.Weight) }

func walkPorts(kept *keptFields, path string, p *ports) {
	keepItems(kept, path+".keyed", p.Keyed, []string{"name"}, walkPort)
	keepItems(kept, path+".plain", p.Plain, nil, walkPort)
	keepValues(kept, path+".byZone", p.ByZone, walkPort)
}

func TestKeptValuesFollowTheirItems(t *testing.T) {
	both := []port{{"a", 1, 10}, {"b", 2, 20}}
	source := ports{Keyed: both, Plain: both, ByZone: map[string]port{"x": both[0], "y": both[1]}}
	for name, c := range map[string]struct{ edited, want ports }{
		"keyed, moved and changed": {ports{Keyed: []port{{"b", 3, 0}, {"a", 1, 0}}}, ports{Keyed: []port{{"b", 3, 20}, {"a", 1, 10}}}},
		"keyed, replaced":          {ports{Keyed: []port{{"c", 1, 0}, {"b", 2, 0}}}, ports{Keyed: []port{{"c", 1, 0}, {"b", 2, 20}}}},
		"plain, removed":           {ports{Plain: []port{{"b", 2, 0}}}, ports{Plain: []port{{"b", 2, 20}}}},
		"plain, changed":           {ports{Plain: []port{{"a", 3, 0}, {"b", 2, 0}}}, ports{Plain: []port{{"a", 3, 10}, {"b", 2, 20}}}},
		"set by the conversion":    {ports{Keyed: []port{{"a", 1, 5}}}, ports{Keyed: []port{{"a", 1, 5}}}},
		"map":                      {ports{ByZone: map[string]port{"y": {}, "z": {}}}, ports{ByZone: map[string]port{"y": {Weight: 20}, "z": {}}}},
	} {
		meta := &metav1.ObjectMeta{Annotations: map[string]string{"other": "stays"}}
		if err := saveKeptFields(&source, walkPorts, meta, "kept"); err != nil {
			t.Fatal(err)
		}
		restoreKeptFields(&c.edited, walkPorts, meta, "kept")
		if diff := cmp.Diff(c.want, c.edited) + cmp.Diff(map[string]string{"other": "stays"}, meta.Annotations); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
