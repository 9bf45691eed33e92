package validate

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// buildKustomizations puts what each kustomization builds in the place of its files. One that another
// uses is built only as part of that, since a base may leave fields to its overlays.
func (t *Tree) buildKustomizations() {
	used := usageOf(t.kustomizations()...)
	if len(used.files)+len(t.usedByFlux.files) == 0 {
		return
	}
	replaced := parallel.Map(t.parts, func(p inputStep) []inputStep {
		switch k := p.kustomization; {
		case p.item != nil || p.pipe != nil || p.named || p.chart != nil || p.deployment != nil:
		case k != nil && used.bases[k.File]:
			return nil
		case k != nil && k.IsComponent:
			return []inputStep{omitted(p.source, omission{reasonUnused, "components that no kustomization uses", "use each in one, or leave it out with --exclude", k.At})}
		case k != nil:
			return t.build(p.source, k, nil)
		case used.files[t.loader.Abs(p.source)]:
			return nil
		default:
			folder := filepath.Dir(t.loader.Abs(p.source))
			p.isUnused = used.folders[folder] || t.usedByFlux.folders[folder]
		}
		return []inputStep{p}
	})
	t.parts = slices.Concat(replaced...)
}

func (t *Tree) kustomizations() (all []*kustomize.Kustomization) {
	for _, p := range t.parts {
		if p.kustomization != nil && p.deployment == nil {
			all = append(all, p.kustomization)
		}
	}
	return all
}

// A usage holds what some kustomizations use.
type usage struct {
	// folders are the kustomizations' own, and those below from which they take a file.
	files, folders map[string]bool
	// bases has the files of the kustomizations that another one uses.
	bases map[string]bool
}

func usageOf(roots ...*kustomize.Kustomization) usage {
	u := usage{files: map[string]bool{}, folders: map[string]bool{}, bases: map[string]bool{}}
	for _, root := range roots {
		u.add(root)
	}
	return u
}

func (u usage) add(root *kustomize.Kustomization) {
	for k := range root.All() {
		u.bases[k.File] = u.bases[k.File] || k != root
		for _, folder := range k.PluginFolders {
			for part := range folder.All() {
				u.bases[part.File] = true
			}
		}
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

func problemSteps(source string, problems []diag.Diagnostic, by *deployment) (parts []inputStep) {
	for _, d := range problems {
		parts = append(parts, inputStep{item: &item{source: source, problem: &d, deployment: by, isShared: true}})
	}
	return parts
}

// build returns the parts for one kustomization. If it cannot be built, its resources are judged as they are.
// The deployment is nil unless Flux builds it.
func (t *Tree) build(folder string, root *kustomize.Kustomization, by *deployment) (parts []inputStep) {
	var problems []diag.Diagnostic
	var resources []inputStep
	isWhole, needsBuild := true, false
	omit := func(o omission) {
		parts = append(parts, inputStep{item: &item{source: folder, omission: &o, isShared: true}})
	}
	for k := range root.All() {
		problems, isWhole = append(problems, k.Problems...), isWhole && len(k.Omissions) == 0
		needsBuild = needsBuild || !k.OnlyLists()
		for _, o := range k.Omissions {
			if !t.Exclude.matchAddress(o.Entry) && (o.Reason != kustomize.Chart || !t.Exclude.matchAddress(chartPrefix+o.Entry)) {
				omit(omissionOf(o))
			}
		}
		for _, file := range k.Resources {
			file = t.loader.Rel(file)
			if !t.Exclude.matchFile(t.Dir, file) {
				resources = append(resources, inputStep{source: file, deployment: by, isShared: true})
			}
		}
	}
	for _, d := range t.loader.Screen(root) {
		// A resource that is past a limit says so itself when it is judged.
		isJudged := slices.ContainsFunc(resources, func(p inputStep) bool { return p.source == d.Range.Path() })
		if d.Name != manifest.NameLimit || !isJudged {
			parts = append(parts, problemSteps(folder, []diag.Diagnostic{d}, nil)...)
		}
		if d.Name == manifest.NameLimit {
			return slices.Concat(parts, problemSteps(folder, problems, nil), resources)
		}
	}
	if program := kustomize.FindProgram(t.SearchPath); len(problems) == 0 && program != nil {
		built, err := t.buildOnce(root, program)
		if err == nil {
			for _, at := range built.Orphans {
				omit(omission{reasonPatch, "patches of objects that are left out", "", func() diag.Range { return at }})
			}
			return append(parts, inputStep{source: folder, kustomization: root, build: built, deployment: by})
		}
		if !isWhole {
			// A replacement may read an object that was left out.
			why := "it does not build without the parts that are left out: " + err.Error()
			why += "\nleave it out with --exclude " + t.loader.Rel(root.File)
			omit(omission{reasonBuild, "what " + folder + " patches and generates", why, root.At})
			return append(parts, resources...)
		}
		problems = append(problems, diag.Errorf(root.At(), kustomize.Name, "the kustomization does not build: %v", err))
	}
	if len(problems) == 0 && needsBuild {
		omit(omission{reasonBuild, "what kustomizations patch and generate", "put kustomize or kubectl on PATH", root.At})
	}
	return slices.Concat(parts, problemSteps(folder, problems, by), resources)
}

func (t *Tree) buildOnce(k *kustomize.Kustomization, p kustomize.Program) (*kustomize.Build, error) {
	once, _ := t.builds.LoadOrStore(k, sync.OnceValues(func() (*kustomize.Build, error) { return t.loader.Build(k, p) }))
	return once.(func() (*kustomize.Build, error))()
}

func omissionOf(o kustomize.Omission) omission {
	at := func() diag.Range { return o.At }
	switch o.Reason {
	case kustomize.Chart:
		return omission{reasonChart, "the Helm chart " + o.Entry + " of a kustomization",
			"leave it out with --exclude " + chartPrefix + o.Entry +
				", and check it with: kustomize build --enable-helm DIR | crdwright validate -", at}
	case kustomize.Encrypted:
		return omission{reasonEncrypted, "patches that SOPS has encrypted", "", at}
	case kustomize.Plugin:
		return omission{reasonPlugin, "what the plugin " + o.Entry + " makes, which is never run", "leave it out with --exclude " + o.Entry, at}
	}
	return omission{reasonRemote, o.Entry + ", which is remote and is never fetched", "keep a copy in the repository, or leave it out with --exclude", at}
}
