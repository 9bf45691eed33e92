package lint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

const baselineVersion = 1

// A Baseline counts accepted findings. It knows no lines, file names or messages.
type Baseline map[BaselineKey]int

// A BaselineKey is what a baseline knows of a finding.
type BaselineKey struct {
	Package string `json:"package"`
	// Subject is "Type" or "Type.Field", and Marker is set if the finding is at one.
	Subject string `json:"subject"`
	Rule    string `json:"rule"`
	Marker  string `json:"marker,omitempty"`
}

type baselineEntry struct {
	BaselineKey
	Count int `json:"count"`
}

// KeyOf returns the key of a finding in Go source.
func (r Result) KeyOf(d diag.Diagnostic) BaselineKey {
	key := BaselineKey{Subject: r.Input.Subject(d.Range), Rule: d.Name}
	if filepath.Ext(d.Range.Path()) == ".go" {
		key.Package = importPath(r.Input.Roots, filepath.Dir(d.Range.Path()))
	}
	if text, ok := strings.CutPrefix(d.Range.Text(), "+"); ok {
		key.Marker = marker.Builtin.Parse(text, d.Range).Name
	}
	return key
}

// importPath names the package in a folder. One that is no root is in the module of the nearest root.
func importPath(roots []*model.Package, dir string) string {
	best, steps := "", 0
	for _, p := range roots {
		rel, err := filepath.Rel(p.Dir, dir)
		if p.Dir == dir {
			return p.Path
		} else if err == nil && (best == "" || len(rel) < steps) {
			best, steps = path.Join(p.Path, filepath.ToSlash(rel)), len(rel)
		}
	}
	return best
}

// Baseline returns the baseline that accepts all of the result's findings.
func (r Result) Baseline() Baseline {
	b := Baseline{}
	for _, d := range r.Findings {
		b[r.KeyOf(d)]++
	}
	return b
}

// Without returns the result less the findings that a baseline accepts.
func (r Result) Without(b Baseline) Result {
	if len(b) == 0 {
		return r
	}
	left := maps.Clone(b)
	r.dropped = slices.Clip(r.dropped)
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(d diag.Diagnostic) bool {
		key := r.KeyOf(d)
		left[key]--
		if left[key] >= 0 {
			r.dropped = append(r.dropped, d)
		}
		return left[key] >= 0
	})
	return r
}

// Encode returns the baseline as JSON, with one sorted line for each entry so that it merges well.
func (b Baseline) Encode() []byte {
	text := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [", baselineVersion)
	for i, key := range slices.SortedFunc(maps.Keys(b), func(x, y BaselineKey) int {
		return cmp.Or(cmp.Compare(x.Package, y.Package), cmp.Compare(x.Subject, y.Subject), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Marker, y.Marker))
	}) {
		if i > 0 {
			text = append(text, ',')
		}
		line, _ := json.Marshal(baselineEntry{key, b[key]})
		text = append(append(text, "\n    "...), line...)
	}
	return append(text, "\n  ]\n}\n"...)
}

// ReadBaseline reads the baseline in a file.
func ReadBaseline(path string, diags *diag.List) Baseline {
	text, err := manifest.SchemaLimits.ReadFile(path)
	if err != nil {
		diags.Add(diag.Errorf(diag.Range{}, "baseline", "%v", err).WithHint("make one with --write-baseline"))
		return nil
	}
	return DecodeBaseline(&diag.Source{Path: path, Text: text}, diags)
}

// DecodeBaseline reads what Encode wrote.
func DecodeBaseline(source *diag.Source, diags *diag.List) Baseline {
	fail := func(offset int64, format string, args ...any) Baseline {
		at := min(max(int(offset), 0), len(source.Text))
		diags.Add(diag.Errorf(diag.Range{Source: source, Start: at, End: at}, "baseline", format, args...).
			WithHint("write it again with --write-baseline"))
		return nil
	}
	var file struct {
		Version  int             `json:"version"`
		Findings []baselineEntry `json:"findings"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(source.Text, []byte("\uFEFF")), &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fail(syntax.Offset-1, "the baseline is not valid JSON: %v", err)
	} else if file.Version != baselineVersion {
		return fail(0, "this is not a baseline of version %d, the one that this release reads", baselineVersion)
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fail(mistyped.Offset-1, "in the baseline, %s cannot be a JSON %s", mistyped.Field, mistyped.Value)
	}
	b := Baseline{}
	for i, e := range file.Findings {
		if e.Rule == "" || e.Count < 1 {
			return fail(0, "entry %d of the baseline needs a rule and a count above 0", i+1)
		}
		b[e.BaselineKey] += e.Count
	}
	return b
}
