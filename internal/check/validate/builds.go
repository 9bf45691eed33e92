package validate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// buildKustomizations puts what each kustomization builds in the place of its files. One that another
// uses is built only as part of that, since a base may leave fields to its overlays.
func (t *Tree) buildKustomizations() {
	used := usage{files: map[string]bool{}, folders: map[string]bool{}, bases: map[*kustomize.Kustomization]bool{}}
	for _, p := range t.parts {
		if p.kustomization != nil {
			used.add(p.kustomization)
		}
	}
	if len(used.files) == 0 {
		return
	}
	replaced := parallel.Map(t.parts, func(p inputStep) []inputStep {
		switch k := p.kustomization; {
		case p.item != nil || p.pipe != nil || p.named:
		case k != nil && used.bases[k]:
			return nil
		case k != nil && k.IsComponent:
			return []inputStep{omitted(p.source, omission{reasonUnused, "components that no kustomization uses", "use each in one, or leave it out with --exclude", k.At})}
		case k != nil:
			return t.build(p.source, k)
		case used.files[t.loader.Abs(p.source)]:
			return nil
		default:
			p.isUnused = used.folders[filepath.Dir(t.loader.Abs(p.source))]
		}
		return []inputStep{p}
	})
	t.parts = slices.Concat(replaced...)
}

// A usage holds what some kustomizations use.
type usage struct {
	// folders are the kustomizations' own, and those below from which they take a file.
	files, folders map[string]bool
	bases          map[*kustomize.Kustomization]bool
}

func (u usage) add(root *kustomize.Kustomization) {
	for k := range root.All() {
		u.bases[k] = u.bases[k] || k != root
		for _, file := range append([]string{k.File}, k.Files...) {
			u.files[file] = true
			if strings.HasPrefix(file, filepath.Dir(k.File)+string(filepath.Separator)) {
				u.folders[filepath.Dir(file)] = true
			}
		}
	}
}

func omitted(source string, o omission) inputStep {
	return inputStep{item: &item{source: source, omission: &o}}
}

// build returns the parts for one kustomization. If it cannot be built, its resources are judged as they are.
func (t *Tree) build(folder string, root *kustomize.Kustomization) (parts []inputStep) {
	var problems []diag.Diagnostic
	var resources []inputStep
	isWhole, needsBuild := true, false
	for k := range root.All() {
		problems, isWhole = append(problems, k.Problems...), isWhole && len(k.Omissions) == 0
		needsBuild = needsBuild || !k.OnlyLists()
		for _, o := range k.Omissions {
			if !t.Exclude.matchAddress(o.Entry) {
				parts = append(parts, omitted(folder, omissionOf(o)))
			}
		}
		for _, file := range k.Resources {
			file = t.loader.Rel(file)
			if !t.Exclude.matchFile(t.Dir, file) {
				resources = append(resources, inputStep{source: file})
			}
		}
	}
	if program := kustomize.FindProgram(t.SearchPath); len(problems) == 0 && program != nil {
		built, err := t.loader.Build(root, program)
		if err == nil {
			return append(parts, inputStep{source: folder, build: built})
		}
		problems = append(problems, diag.Errorf(root.At(), kustomize.Name, "the kustomization does not build: %v", err))
		if !isWhole {
			// A patch may be for an object that was left out.
			why := "it does not build without the parts that are left out: " + err.Error() + "\nleave it out with --exclude " + t.loader.Rel(root.File)
			return slices.Concat(parts, []inputStep{omitted(folder, omission{reasonBuild, "what " + folder + " patches and generates", why, root.At})}, resources)
		}
	}
	if len(problems) == 0 && needsBuild {
		parts = append(parts, omitted(folder, omission{reasonBuild, "what kustomizations patch and generate", "put kustomize or kubectl on PATH", root.At}))
	}
	for _, d := range problems {
		parts = append(parts, inputStep{item: &item{source: folder, problem: &d}})
	}
	return append(parts, resources...)
}

func omissionOf(o kustomize.Omission) omission {
	at := func() diag.Range { return o.At }
	switch o.Reason {
	case kustomize.Chart:
		return omission{reasonChart, "the Helm chart " + o.Entry + " of a kustomization",
			"leave it out with --exclude " + o.Entry + ", and check it with: kustomize build --enable-helm FOLDER | crdwright validate -", at}
	case kustomize.Plugin:
		return omission{reasonPlugin, "what the plugin " + o.Entry + " makes, which is never run", "leave it out with --exclude " + o.Entry, at}
	}
	return omission{reasonRemote, o.Entry + ", which is remote and is never fetched", "keep a copy in the repository, or leave it out with --exclude", at}
}
