package ranges

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func TestLookupGo(t *testing.T) {
	for query, want := range map[string]string{
		"k8s.io/api/networking/v1 ServiceBackendPort number":                             "restricted 1..65535",
		"k8s.io/api/apps/v1 DeploymentSpec replicas":                                     "restricted 0..",
		"k8s.io/api/discovery/v1 EndpointPort port":                                      "unrestricted ..",
		"k8s.io/api/scheduling/v1 PriorityClass value":                                   "unproven ..",
		"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1 ServiceReference port": "restricted 1..65535",
		"k8s.io/apiextensions-api/pkg/apis/apiextensions/v1 ServiceReference port":       "restricted 1..65535",
		"example.com/api/core/v1 ContainerPort containerPort":                            " ..",
	} {
		q := strings.Fields(query)
		e, _ := LookupGo(q[0], q[1], q[2])
		if got := string(e.Status) + " " + e.String(); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestMalformedRows(t *testing.T) {
	for _, row := range []string{"a.b", "a\t1..2", "a.b\t..", "a.b\t1", "a.b\t1..x", "a.b\tfree"} {
		if _, err := parseTable(row); err == nil {
			t.Errorf("%q is read", row)
		}
	}
}

func TestDocsCountTheTable(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/ranges.md")
	if err != nil {
		t.Fatal(err)
	}
	counts := map[Status]int{}
	for _, e := range Entries() {
		counts[e.Status]++
	}
	for status, n := range counts {
		if row := fmt.Sprintf("| %s | %d |", status, n); !strings.Contains(string(page), row) {
			t.Errorf("docs/reference/ranges.md lacks %q", row)
		}
	}
}

func TestFromTags(t *testing.T) {
	const beta = `k8s:beta(since: "1.37")=+`
	for _, c := range []struct {
		tags []string
		want string
	}{
		{[]string{"k8s:minimum=1", "k8s:maximum=9"}, "1..9"},
		{[]string{beta + "k8s:maximum=9 # why"}, "..9"},
		{[]string{`k8s:alpha(since: "1.37")=+k8s:minimum=1`}, ".."},
		{[]string{"k8s:ifEnabled(A)=+k8s:minimum=1"}, ".."},
		{[]string{"k8s:ifEnabled(A)=+k8s:minimum=1", "k8s:ifDisabled(B)=+k8s:minimum=1"}, ".."},
		{[]string{beta + "k8s:ifEnabled(A)=+k8s:minimum=0", beta + "k8s:ifDisabled(A)=+k8s:minimum=1"}, "0.."},
		{[]string{"k8s:ifEnabled(A)=+k8s:maximum=5", "k8s:ifDisabled(A)=+k8s:maximum=7", "k8s:maximum=9"}, "..7"},
		{[]string{"k8s:minimum=0.5"}, ".."},
	} {
		var set marker.Set
		for _, tag := range c.tags {
			set = append(set, marker.Builtin.Parse(tag, diag.Range{}))
		}
		if got := FromTags(set).String(); got != c.want {
			t.Errorf("%q: got %s, want %s", c.tags, got, c.want)
		}
	}
}
