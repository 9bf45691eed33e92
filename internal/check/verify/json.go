package verify

import (
	"encoding/json"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// A jsonLocation is a Go field, and a path that leads to it.
type jsonLocation struct {
	report.Position
	Field      string `json:"field"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Path       string `json:"path"`
	Reason     string `json:"reason,omitempty"`
}

func locate(at report.Position, field string, k api.GroupVersionKind, path, reason string) jsonLocation {
	return jsonLocation{at, field, k.GroupVersion.String(), k.Kind, path, reason}
}

type jsonExample struct {
	jsonLocation
	Value        json.RawMessage `json:"value"`
	Error        string          `json:"error"`
	Manifest     json.RawMessage `json:"manifest"`
	ViaStatus    bool            `json:"viaStatus,omitempty"`
	RefusedSince string          `json:"refusedSince,omitempty"`
	Method       *jsonMethod     `json:"method,omitempty"`
}

type jsonMethod struct {
	report.Position
	Name string `json:"name"`
}

type jsonDetails struct {
	Cause    string        `json:"cause"`
	Markers  []string      `json:"markers,omitempty"`
	Advice   string        `json:"advice,omitempty"`
	Paths    int           `json:"paths"`
	Examples []jsonExample `json:"examples"`
}

func (f *Finding) data(to *report.Reporter) jsonDetails {
	details := jsonDetails{Cause: f.Cause, Markers: f.Markers, Advice: f.Advice, Paths: f.Paths}
	for _, e := range f.Examples {
		at := locate(to.Position(e.At), e.Field, e.Kind.GroupVersionKind, e.Path, "")
		example := jsonExample{
			jsonLocation: at, Value: json.RawMessage(e.Value), Error: e.Error, Manifest: json.RawMessage(e.Manifest), ViaStatus: e.ViaStatus,
		}
		if e.RefusedSince != 0 {
			example.RefusedSince = e.RefusedSince.String()
		}
		if e.Method.At.IsValid() {
			example.Method = &jsonMethod{to.Position(e.Method.At), e.Method.Name}
		}
		details.Examples = append(details.Examples, example)
	}
	return details
}

type jsonSummary struct {
	Seed        uint64         `json:"seed"`
	Kinds       int            `json:"kindVersions"`
	Fields      int            `json:"fields"`
	Distinct    int            `json:"distinctFields"`
	Values      int            `json:"values"`
	Conversions int            `json:"conversions"`
	Converted   int            `json:"convertedObjects"`
	Accepted    int            `json:"accepted"`
	Skipped     []string       `json:"skipped"`
	Unreached   []jsonLocation `json:"unreached"`
	Unguarded   []jsonLocation `json:"unguarded"`
}

func (r *Report) summary(to *report.Reporter) jsonSummary {
	s := jsonSummary{r.Seed, len(r.Kinds), r.Fields, r.Distinct, r.Values, len(r.Conversions), r.Converted, r.Accepted, []string{}, []jsonLocation{}, []jsonLocation{}}
	for _, d := range slices.Concat(r.Skipped, r.acceptedSkips) {
		s.Skipped = append(s.Skipped, d.Message)
	}
	for _, g := range r.Unreached {
		s.Unreached = append(s.Unreached, locate(to.Position(g.At), g.Field, g.Kind.GroupVersionKind, g.Path, g.Reason))
	}
	for _, f := range r.Unguarded {
		s.Unguarded = append(s.Unguarded, locate(to.Position(f.At), f.Name, f.Kind, f.Path.String(), ""))
	}
	return s
}
