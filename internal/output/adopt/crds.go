package adopt

import (
	"cmp"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A crdOutput is a folder with a file for each CRD, or one file with several. It holds only the kinds that the packages declare.
type crdOutput struct {
	path     string
	isBundle bool
	kinds    []*api.Kind
	// first is the text of one of its files.
	first []byte
}

// findCRDs adds an entry for each output of CRDs that can be reproduced, and for the nearest of those with the same packages that cannot.
func (s *search) findCRDs() {
	outputs := s.crdOutputs()
	s.hasOwnCRDs = s.hasOwnCRDs || len(outputs) > 0
	type result struct {
		*Entry
		distance int
	}
	// A project has one dialect, which the first output decides. Without any, deep copies are the same in both.
	s.compat = s.existing.Compat
	var results []result
	for i, o := range outputs {
		e := &Entry{Generator: string(marker.CRD), Out: s.relative(o.path), folders: s.foldersOf(o.kinds, o.path)}
		if o.isBundle {
			e.layout = config.LayoutBundle
		}
		version, isAnnotated := o.kinds[0].Annotations[api.VersionAnnotation]
		if i == 0 && s.Existing == nil {
			s.compat = !strings.HasPrefix(version, "crdwright/")
		}
		distance := s.fit(e, o, s.compat)
		if other := *e; i == 0 && s.Existing == nil && !isAnnotated && distance > 0 && s.fit(&other, o, false) < distance {
			s.compat = false
			distance = s.fit(e, o, false)
		}
		s.widen(e, distance)
		results = append(results, result{e, distance})
	}
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(min(a.distance, 1), min(b.distance, 1)) })
	covered := map[string]bool{}
	for _, r := range results {
		if r.distance > 0 && slices.ContainsFunc(r.folders, func(dir string) bool { return covered[dir] }) {
			s.unmatched(filepath.Join(s.Root, r.Out), "it has CRDs of the project that are not as the generator writes them")
			continue
		}
		for _, dir := range r.folders {
			covered[dir] = true
		}
		s.Entries = append(s.Entries, r.Entry)
	}
}

// crdOutputs returns the outputs, the likeliest original first.
func (s *search) crdOutputs() []*crdOutput {
	outputs, renamed := map[string]*crdOutput{}, map[string]bool{}
	for _, file := range parallel.Map(s.crdFiles, func(path string) crdOutput {
		text := readWhole(path)
		kinds := slices.DeleteFunc(fromfile.CRDsIn(text), func(k *api.Kind) bool { return len(s.foldersOf([]*api.Kind{k}, path)) == 0 })
		return crdOutput{path, len(kinds) != 1 || filepath.Base(path) != kinds[0].FileName(""), kinds, text}
	}) {
		dir := filepath.Dir(file.path)
		switch {
		case len(file.kinds) == 0:
		case file.isBundle && len(s.on(s.foldersOf(file.kinds, file.path), true).API().Kinds) != len(file.kinds):
			renamed[dir] = true
		case file.isBundle:
			outputs[file.path] = &file
		case outputs[dir] == nil:
			file.path, outputs[dir] = dir, &file
		default:
			outputs[dir].kinds = append(outputs[dir].kinds, file.kinds...)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(renamed)) {
		s.hasOwnCRDs = true
		s.unmatched(dir, "it has CRDs of the project in files that the generator would name or fill otherwise")
	}
	rank := func(o *crdOutput) int {
		path := "/" + s.relative(o.path) + "/"
		usual := []string{"/config/crd/", "/config/", "/api/", "/apis/", "/crds/", "/"}
		return slices.IndexFunc(usual, func(part string) bool { return strings.Contains(path, part) })
	}
	return slices.SortedFunc(maps.Values(outputs), func(a, b *crdOutput) int {
		return cmp.Or(rank(a)-rank(b), len(b.kinds)-len(a.kinds), cmp.Compare(a.path, b.path))
	})
}

// foldersOf returns those of the packages that declare the versions of some kinds. Of two for one version, it takes that nearer to an output.
func (s *search) foldersOf(kinds []*api.Kind, out string) (folders []string) {
	steps := func(dir string) int {
		rel, _ := filepath.Rel(out, dir)
		return strings.Count(rel, string(filepath.Separator))
	}
	for _, k := range kinds {
		for _, v := range k.Versions {
			best := ""
			for _, p := range s.project.Roots {
				group, version, ok := p.GroupVersion()
				if ok && group == k.Group && version == v.Name && p.Lookup(k.Names.Kind) != nil && (best == "" || steps(p.Dir) < steps(best)) {
					best = p.Dir
				}
			}
			if best != "" {
				folders = append(folders, best)
			}
		}
	}
	return distinct(folders)
}

// fit gives an entry the arguments that bring it nearest to an output, and returns the distance that is left.
func (s *search) fit(e *Entry, o *crdOutput, compat bool) int {
	p, yes := s.on(e.folders, compat), jsonval.Boolean(true)
	e.arguments, e.omit = jsonval.Obj(), nil
	for _, k := range p.API().Kinds {
		// Some projects delete the CRD of a type that only looks like a kind.
		if _, err := os.Stat(filepath.Join(o.path, k.FileName(""))); err != nil && !o.isBundle {
			e.omit = append(e.omit, k.FileName(""))
		}
	}
	if slices.ContainsFunc(p.API().Problems.Sorted(), func(d diag.Diagnostic) bool { return d.Name == api.NameFloat && d.Severity == diag.Error }) {
		e.arguments.Set("allowDangerousTypes", yes)
	}
	if version, ok := o.kinds[0].Annotations[api.VersionAnnotation]; !ok {
		e.arguments.Set("omitToolVersion", yes)
	} else if version != p.ToolVersion(s.Version) {
		e.arguments.Set("toolVersion", jsonval.Str(version))
	}
	lists := [][]choice{
		s.headersOf(o.first),
		descriptionLimits(o.kinds),
		{argument("generateEmbeddedObjectMeta", yes), argument("generateEmbeddedObjectMeta", jsonval.Boolean(false))},
		{argument("ignoreUnexportedFields", yes)},
	}
	if preserves := o.kinds[0].PreserveUnknownFields; preserves != nil {
		lists = append(lists, []choice{argument("deprecatedV1beta1CompatibilityPreserveUnknownFields", jsonval.Boolean(*preserves))})
	}
	if !compat {
		lists = append(lists, []choice{argument("descriptions", jsonval.Str("own"))}, []choice{argument("builtinRanges", yes)},
			[]choice{argument("released", jsonval.Str(e.Out))})
	}
	return s.improve(e, p, lists...)
}

// widen gives an entry the other API packages of its top-level folders too, if they change nothing, as those of retired versions do.
func (s *search) widen(e *Entry, distance int) {
	top := func(dir string) string { return strings.Split(s.relative(dir), "/")[0] }
	wider := slices.DeleteFunc(slices.Clone(s.apis), func(dir string) bool {
		return !slices.ContainsFunc(e.folders, func(own string) bool { return top(own) == top(dir) })
	})
	if len(wider) > len(e.folders) && distance != math.MaxInt && s.distance(e, s.on(wider, s.compat)) == distance {
		e.folders = wider
	}
	e.others = without(s.apis, e.folders)
}

// descriptionLimits returns the values of maxDescLen under which the longest description could be as long as it is, round ones first.
func descriptionLimits(kinds []*api.Kind) (choices []choice) {
	longest := 0
	for _, k := range kinds {
		for _, v := range k.Versions {
			if v.Schema != nil {
				v.Schema.Walk(func(_ schema.Path, n *schema.Node) bool {
					longest = max(longest, len(n.Description))
					return true
				})
			}
		}
	}
	// A description that is cut within a sentence gains three dots.
	least := max(longest-len("..."), 0)
	roundUp := func(step int) int { return (least + step - 1) / step * step }
	var limits []int
	for _, limit := range []int{roundUp(100), roundUp(50), roundUp(64), roundUp(10), longest, least} {
		if !slices.Contains(limits, limit) {
			limits, choices = append(limits, limit), append(choices, argument("maxDescLen", jsonval.Int(int64(limit))))
		}
	}
	return choices
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(path string) bool { return slices.Contains(some, path) })
}
