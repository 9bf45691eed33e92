package kustomize

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// OnlyLists reports whether a kustomization names resources, and changes nothing in them.
func (k *Kustomization) OnlyLists() bool {
	return !slices.ContainsFunc(k.local.Members, func(m jsonval.Member) bool {
		isEmpty := m.Value.Kind == jsonval.Null || m.Value.Kind == jsonval.Array && len(m.Value.Items) == 0
		return !isEmpty && !slices.Contains([]string{"apiVersion", "kind", "resources", "configurations"}, m.Key)
	})
}

// Objects returns all that a kustomization makes, or the reasons why that cannot be had. program may be nil.
// One that only lists files needs no program, and its objects keep their positions.
func (l *Loader) Objects(root *Kustomization, program Program, o manifest.Options) (manifest.Stream, []diag.Diagnostic) {
	var problems []diag.Diagnostic
	var files []string
	needsProgram := false
	for k := range root.All() {
		problems, needsProgram = append(problems, k.Problems...), needsProgram || !k.OnlyLists()
		for _, left := range k.Omissions {
			cause := "is neither fetched nor run"
			if left.Reason == Encrypted {
				cause = "is encrypted"
			}
			problems = append(problems, diag.Errorf(left.At, Name, "%s %s, so the kustomization cannot be built", left.Entry, cause).
				WithHint("build it yourself, and pipe in the result"))
		}
		for _, file := range k.Resources {
			files = append(files, l.Rel(file))
		}
	}
	if needsProgram {
		problems = append(problems, l.Screen(root)...)
	}
	switch {
	case problems != nil:
		return nil, problems
	case !needsProgram:
		return manifest.ReadPaths(l.dir, files, nil, o), nil
	case program == nil:
		return nil, []diag.Diagnostic{diag.Errorf(root.At(), Name, "the kustomization changes its resources, and there is nothing to build it with").
			WithHint("put kustomize or kubectl on PATH, or name the files themselves")}
	}
	built, err := l.Build(root, program)
	if err != nil {
		return nil, []diag.Diagnostic{diag.Errorf(root.At(), Name, "the kustomization does not build: %v", err)}
	}
	return func(yield func(*manifest.Document, *diag.Diagnostic) bool) {
		for d, problem := range built.Documents(o) {
			if d != nil {
				built.TakeOrigin(d)
			}
			if !yield(d, problem) {
				return
			}
		}
	}, nil
}

// ConversionPatches returns the names of the CRDs that the kustomizations in some folders give a conversion webhook.
func ConversionPatches(dir string, folders []string) (names []string) {
	l := NewLoader(dir)
	for _, folder := range folders {
		for _, p := range cmp.Or(l.Load(folder), &Kustomization{}).patches {
			for _, d := range p.documents() {
				// A JSON patch is a list of operations, and names its target in the kustomization.
				setsWebhook := slices.ContainsFunc(d.Value.Items, func(op jsonval.Value) bool {
					return op.Lookup("path").Text == "/spec/conversion" && op.Lookup("value", "strategy").Text == "Webhook"
				})
				if setsWebhook || d.Text("spec", "conversion", "strategy") == "Webhook" {
					names = append(names, cmp.Or(p.name, d.Text("metadata", "name")))
				}
			}
		}
	}
	return names
}
