package validate

// This file follows Flux's Kustomizations to the folders that they deploy.
//
// A Kustomization often deploys further ones, and patches them. So those that no other deploys come first, and the rest are
// taken from what is built: clusters/prod/apps.yaml leads to apps/prod, whose build has the Kustomizations of each app.

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

const (
	// fluxDomain ends the API groups of Flux.
	fluxDomain = "fluxcd.io"
	// maxFluxDepth bounds the Kustomizations that deploy each other.
	maxFluxDepth = 20
)

var fluxKustomization = groupKind{"kustomize.toolkit." + fluxDomain, "Kustomization"}

// A deployment is a Flux Kustomization or a HelmRelease, as the cause of what is built or rendered for it.
type deployment struct {
	by *fluxObject
	// cluster is the folder of the Kustomization with which the chain of deployments starts.
	cluster string
	// variables are nil until they are resolved, and for a HelmRelease.
	variables *variables
	// secrets are values from Secrets and from --var that have gone into the deployment. No report shows them.
	secrets []string
	// lacksValues is set if a HelmRelease has values that are not known here.
	lacksValues bool
	// start is the file of the Kustomization with which the chain starts, as positions name it.
	start string
}

// A fluxObject is one of Flux's own objects, or a ConfigMap or a Secret that those may name.
type fluxObject struct {
	item
	// value is the document with its variables substituted.
	value jsonval.Value
	id    report.Object
}

func (t *Tree) newFluxObject(it item) *fluxObject {
	value, _ := t.validator.variablesOf(it).substitute(it.document.Value)
	return &fluxObject{it, value, identify(value)}
}

func (o *fluxObject) is(kind groupKind) bool {
	return o.id.Kind == kind.kind && gvkOf(o.id).Group == kind.group
}

func (o *fluxObject) spec(keys ...string) jsonval.Value {
	return o.value.Lookup("spec").Lookup(keys...)
}

// cursor returns where the user wrote a value of the spec.
func (o *fluxObject) cursor(path ...string) manifest.Cursor {
	path = append([]string{"spec"}, path...)
	if o.origin != nil {
		return o.origin.Cursor(o.document, path)
	}
	c, _ := o.document.Root().Find(path...)
	return c
}

// written returns a string of the spec before substitution, which is how messages name it.
func (o *fluxObject) written(keys ...string) string {
	return o.document.Text(append([]string{"spec"}, keys...)...)
}

// cluster returns the folder that stands for the cluster which has the object.
func (o *fluxObject) cluster() string {
	if o.deployment != nil {
		return o.deployment.cluster
	}
	return filepath.Dir(o.holder)
}

// start returns the file of the first Kustomization in the chain that leads to the object.
func (o *fluxObject) start() string {
	if o.deployment != nil {
		return o.deployment.start
	}
	return o.cursor().At().Path()
}

// deploys returns the deployment that the object causes.
func (o *fluxObject) deploys(t *Tree) *deployment {
	d := &deployment{by: o, cluster: o.cluster(), start: o.start(), secrets: slices.Clone(o.secrets())}
	d.secrets = append(d.secrets, t.validator.variablesOf(o.item).secretsIn(o.document.Value)...)
	return d
}

// unchecked returns the part that says what was not done for an object. A user who skips its kind has left that out too.
func (t *Tree) unchecked(o *fluxObject, why reason, what, hint string, path ...string) []inputStep {
	if t.validator.Skip.match(gvkOf(o.id)) {
		return nil
	}
	step := omitted(o.source, omission{why, what, hint, func() diag.Range { return o.cursor(path...).At() }})
	step.item.about, step.item.isShared = identify(o.document.Value), true
	return []inputStep{step}
}

// missingPath returns the error for a path that a Flux object names in vain.
func missingPath(o *fluxObject, what string, path ...string) []inputStep {
	c := o.cursor(path...)
	d := diag.Errorf(c.At(), nameFlux, "the repository has no %s %s", what, c.Text).WithHint("a path starts at the root of the source")
	d.About = diag.About{Group: gvkOf(o.id).Group, Version: gvkOf(o.id).Version, Kind: o.id.Kind}
	return []inputStep{{item: &item{source: o.source, problem: &d, isShared: true}}}
}

// A followedKey tells a Kustomization from others. One that deploys itself has the same key again.
type followedKey struct{ cluster, start, namespace, name, spec string }

// A follower follows the Kustomizations of one tree.
type follower struct {
	*Tree
	followed map[followedKey]bool
	// used is what the followed ones take from the tree.
	used usage
	// loaded holds the kustomization for each folder and spec.
	loaded map[[3]string]*kustomize.Kustomization
	parts  []inputStep
}

// followFlux puts what the Flux Kustomizations deploy in the place of the files that they take it from.
func (t *Tree) followFlux() {
	var candidates []*fluxObject
	for _, o := range t.index.add(t, t.partsWithFlux()) {
		if o.is(fluxKustomization) {
			candidates = append(candidates, o)
		}
	}
	if len(candidates) == 0 {
		return
	}
	f := &follower{Tree: t, followed: map[followedKey]bool{}, used: usageOf(), loaded: map[[3]string]*kustomize.Kustomization{}}
	for len(candidates) > 0 {
		wave := f.outermost(candidates)
		candidates = slices.DeleteFunc(candidates, func(o *fluxObject) bool { return slices.Contains(wave, o) })
		for depth := 0; len(wave) > 0; depth++ {
			wave = f.follow(wave, depth)
		}
		candidates = slices.DeleteFunc(candidates, func(o *fluxObject) bool { return f.used.files[o.holder] })
	}
	t.parts = slices.DeleteFunc(t.parts, func(p inputStep) bool {
		return (p.isFile() || p.kustomization != nil) && (f.used.files[t.holderOf(p)] || f.used.bases[t.holderOf(p)])
	})
	t.parts, t.usedByFlux = append(t.parts, f.parts...), f.used
}

// settleVariables resolves the variables anew, now that all is built which may hold a ConfigMap or a Secret of theirs.
func (t *Tree) settleVariables() {
	if t.index.byName == nil {
		return
	}
	t.index.forgetUndeployedValues()
	t.index.addValues(t, slices.DeleteFunc(slices.Clone(t.parts), func(p inputStep) bool { return p.deployment != nil }))
	for _, d := range t.deployments {
		d.by = t.newFluxObject(d.by.item)
		d.variables = t.resolveVariables(d.by)
		t.parts = append(t.parts, problemSteps(d.by.source, d.variables.misnamed(d.by), nil)...)
	}
	for _, objects := range t.index.byName {
		for i, o := range objects {
			objects[i] = t.newFluxObject(o.item)
		}
	}
}

// partsWithFlux returns the files and pipes that may hold Flux's objects, and the builds of the kustomizations that do.
func (t *Tree) partsWithFlux() []inputStep {
	used := usageOf(t.kustomizations()...)
	return slices.Concat(parallel.Map(t.parts, func(p inputStep) []inputStep {
		switch k := p.kustomization; {
		case p.item != nil || p.chart != nil:
		case k == nil && (p.pipe != nil || p.named || len(used.files) == 0 || !used.files[t.holderOf(p)]):
			return []inputStep{p}
		case k != nil && !used.bases[k.File] && !k.IsComponent && t.mentionsFlux(k):
			return t.build(p.source, k, nil)
		}
		return nil
	})...)
}

func (t *Tree) mentionsFlux(root *kustomize.Kustomization) bool {
	for k := range root.All() {
		for _, file := range k.Resources {
			for range manifest.ReadFile(t.Dir, file, manifest.Options{Containing: []string{fluxDomain}}) {
				return true
			}
		}
	}
	return false
}

// outermost returns the Kustomizations that no other deploys. If each is deployed by another, it returns those of the first file.
func (f *follower) outermost(all []*fluxObject) []*fluxObject {
	deployed := map[string]bool{}
	for _, o := range all {
		if k, _ := f.load(o); k != nil {
			for file := range usageOf(k).files {
				deployed[file] = deployed[file] || file != o.holder
			}
		}
	}
	if outer := slices.DeleteFunc(slices.Clone(all), func(o *fluxObject) bool { return deployed[o.holder] }); len(outer) > 0 {
		// One that deploys its own file, as after flux bootstrap, may patch those beside it.
		return f.withoutSiblings(outer)
	}
	return slices.DeleteFunc(slices.Clone(all), func(o *fluxObject) bool { return o.holder != all[0].holder })
}

// withoutSiblings drops the Kustomizations whose file is deployed by another one in it.
func (f *follower) withoutSiblings(all []*fluxObject) []*fluxObject {
	first := map[string]*fluxObject{}
	for _, o := range all {
		if k, _ := f.load(o); k != nil && first[o.holder] == nil && usageOf(k).files[o.holder] {
			first[o.holder] = o
		}
	}
	return slices.DeleteFunc(all, func(o *fluxObject) bool { return cmp.Or(first[o.holder], o) != o })
}

// follow builds what some Kustomizations deploy, and returns the Kustomizations among that.
func (f *follower) follow(wave []*fluxObject, depth int) (next []*fluxObject) {
	type target struct {
		kustomization *kustomize.Kustomization
		deployment    *deployment
	}
	var targets []target
	for _, o := range wave {
		var spec jsonval.Encoder
		o.spec().WriteSorted(&spec)
		key := followedKey{o.cluster(), o.start(), o.id.Namespace, o.id.Name, string(spec.Bytes())}
		if f.followed[key] {
			continue
		}
		f.followed[key] = true
		k, instead := f.load(o)
		if k != nil && depth == maxFluxDepth {
			k, instead = nil, f.unchecked(o, reasonBuild, "Flux Kustomizations that are nested too deep", "look for one that deploys itself")
		}
		f.parts = append(f.parts, instead...)
		if k != nil {
			f.used.add(k)
			targets = append(targets, target{k, o.deploys(f.Tree)})
		}
	}
	parts := slices.Concat(parallel.Map(targets, func(t target) []inputStep {
		return f.build(f.loader.Rel(filepath.Dir(t.kustomization.File)), t.kustomization, t.deployment)
	})...)
	f.parts = append(f.parts, parts...)
	f.index.addValues(f.Tree, parts)
	for _, t := range targets {
		t.deployment.variables = f.resolveVariables(t.deployment.by)
		f.deployments = append(f.deployments, t.deployment)
	}
	return slices.DeleteFunc(f.index.add(f.Tree, parts), func(o *fluxObject) bool { return !o.is(fluxKustomization) })
}

// load returns the kustomization that Flux builds for an object, or else the parts that say why there is none.
func (f *follower) load(o *fluxObject) (*kustomize.Kustomization, []inputStep) {
	if o.isPiped {
		return nil, f.unchecked(o, reasonFlux, "what the Flux Kustomizations in a pipe deploy", "name the directory of the repository", "path")
	}
	folder, in, instead := f.locate(o, []string{"sourceRef"}, []string{"path"})
	if folder == "" {
		return nil, instead
	}
	if !locate.IsDir(folder) {
		return nil, missingPath(o, "directory", "path")
	}
	key := [3]string{folder, o.spec().String(), o.cursor().At().String()}
	if f.Exclude.matchFile(f.Dir, f.loader.Rel(filepath.Join(folder, kustomize.FileNames[0]))) {
		return nil, nil
	} else if f.loaded[key] == nil {
		f.loaded[key] = f.loader.LoadFor(folder, kustomize.Overlay{
			Spec: o.spec(), Source: o.cursor, HasSecret: len(o.deploys(f.Tree).secrets) > 0,
			Ignores: func(file string) bool { return f.Exclude.matchFile(f.Dir, f.loader.Rel(file)) || in.ignores(file) },
		})
	}
	return f.loaded[key], nil
}

// A fluxIndex holds the objects that Flux's own may name.
type fluxIndex struct {
	byName map[[2]string][]*fluxObject
	// kustomizations and generators are all Kustomizations and ArtifactGenerators that have been met.
	kustomizations, generators []*fluxObject
}

// add adds Flux's objects among some parts, and returns them. With the first, it adds the ConfigMaps and Secrets too.
func (x *fluxIndex) add(t *Tree, parts []inputStep) (added []*fluxObject) {
	// An object that was read from a cluster is deployed already.
	for _, it := range t.findIn(parts, []string{fluxDomain}, func(it item) bool {
		return strings.Contains(it.document.Text("apiVersion"), fluxDomain+"/") && !isStored(it.document.Value)
	}) {
		added = append(added, t.newFluxObject(it))
	}
	if x.byName == nil && len(added) > 0 {
		x.byName = map[[2]string][]*fluxObject{}
		x.addValues(t, parts)
	}
	for _, o := range added {
		x.put(o)
		if o.is(fluxKustomization) {
			x.kustomizations = append(x.kustomizations, o)
		} else if o.id.Kind == "ArtifactGenerator" {
			x.generators = append(x.generators, o)
		}
	}
	return added
}

// addValues adds the ConfigMaps and the Secrets among some parts.
func (x *fluxIndex) addValues(t *Tree, parts []inputStep) {
	kinds := []string{"ConfigMap", "Secret"}
	holdsValues := func(it item) bool {
		return it.document.Text("apiVersion") == "v1" && slices.Contains(kinds, it.document.Text("kind"))
	}
	for _, it := range t.findIn(parts, kinds, holdsValues) {
		x.put(t.newFluxObject(it))
	}
}

// forgetUndeployedValues drops the ConfigMaps and Secrets that were taken from the files as they stand.
// Some of those files have since turned out to be for one cluster alone.
func (x *fluxIndex) forgetUndeployedValues() {
	for key, objects := range x.byName {
		x.byName[key] = slices.DeleteFunc(objects, func(o *fluxObject) bool { return o.id.APIVersion == "v1" && o.deployment == nil })
	}
}

func (x *fluxIndex) put(o *fluxObject) {
	key := [2]string{o.id.Kind, o.id.Name}
	x.byName[key] = append(x.byName[key], o)
}

// find returns the object that a reference of another one names, or nil. Of several, that is one which is deployed to the same
// cluster, or else the nearest. One that is deployed to another cluster does not count.
func (x *fluxIndex) find(from *fluxObject, ref jsonval.Value) (best *fluxObject) {
	namespace, closest := cmp.Or(ref.Lookup("namespace").Text, from.id.Namespace), -1
	for _, o := range x.byName[[2]string{ref.Lookup("kind").Text, ref.Lookup("name").Text}] {
		closeness := sharedPrefix(o.holder, from.cluster()+string(filepath.Separator))
		switch {
		case namespace != "" && o.id.Namespace != "" && o.id.Namespace != namespace:
			continue
		case o.source == from.source && o.deployment == from.deployment:
			return o
		case o.deployment != nil && o.cluster() == from.cluster():
			// A folder may also hold several clusters, each in a file.
			closeness = 1<<20 + sharedPrefix(o.start(), from.start())
		case o.deployment != nil && from.deployment != nil:
			continue
		}
		if closeness > closest {
			best, closest = o, closeness
		}
	}
	return best
}
