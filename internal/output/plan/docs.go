package plan

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/docs"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/project/input"
)

// DocsOptions are the arguments of the generator docs.
type DocsOptions struct {
	docs.Options
	Release string
	Against []string
}

// Docs plans the reference.
func (r Request) Docs(o DocsOptions) folder.Plan {
	layout := docs.NewLayout(o.Options, r.Diags)
	if layout == nil {
		return folder.Plan{}
	}
	// A core is idle while the packages are located.
	go kube.WarmUp()
	source := r.source(input.CRDs)
	a := r.described(source)
	if a.HasGates && !r.Selection.SelectsVariant() {
		source.Project = source.Project.WithAllGates()
		a = r.described(source)
	}
	earlier := newestFirst(r.Inputs.ReleasesAsNamed(source.Project, o.Against, slices.Concat(r.From, r.Names), r.Diags))
	if i := slices.IndexFunc(earlier, func(e reference.Release) bool { return !mayFollow(o.Release, e.Name) }); i >= 0 {
		r.Diags.Add(diag.Errorf(diag.Range{}, "docs", "the release %s is not newer than %s", o.Release, earlier[i].Name).
			WithHint("release names the API that is documented, and against the releases before it"))
	}
	options := reference.Options{Config: r.Config().Docs, Kubernetes: r.Kubernetes, Release: o.Release, Earlier: earlier}
	ref := reference.Build(a, options, r.Diags)
	if ref == nil {
		return folder.Plan{}
	}
	return layout.Plan(ref, r.Diags)
}

// newestFirst names the releases, and sorts them if all names are versions. A path goes by the last version in it.
// The sources of one ref or version, such as two packages, are one release.
func newestFirst(releases []input.Release) (sorted []reference.Release) {
	for _, r := range releases {
		name := r.Name
		switch r.Source {
		case "-":
			name = "the previous release"
		case name:
			name = versionIn(name)
		}
		i := slices.IndexFunc(sorted, func(other reference.Release) bool { return other.Name == name })
		// Two folders may have one name, such as crds, and be of different releases.
		if i >= 0 && (r.Name != r.Source || asVersion(name) != "" || !sorted[i].SharesKindWith(r.API)) {
			sorted[i].APIs = append(sorted[i].APIs, r.API)
		} else {
			sorted = append(sorted, reference.Release{Name: name, APIs: []*api.API{r.API}})
		}
	}
	if !slices.ContainsFunc(sorted, func(r reference.Release) bool { return asVersion(r.Name) == "" }) {
		slices.SortStableFunc(sorted, func(a, b reference.Release) int { return semver.Compare(asVersion(b.Name), asVersion(a.Name)) })
	}
	return sorted
}

// asVersion returns the name of a release as a semantic version, or "".
func asVersion(name string) string { return semver.Canonical("v" + strings.TrimPrefix(name, "v")) }

// mayFollow is false only if both names are versions, and the first is not the higher.
func mayFollow(later, earlier string) bool {
	return asVersion(later) == "" || semver.Compare(asVersion(later), asVersion(earlier)) > 0
}

// versionIn returns the last version such as v1.2 in a path, or else its last name.
func versionIn(path string) string {
	path = filepath.ToSlash(input.FixedPart(path))
	for input.IsManifestName(path) {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	if found := regexp.MustCompile(`\bv?\d+\.\d+(\.\d+)?(-(alpha|beta|rc)\.?\d+)?`).FindAllString(path, -1); found != nil {
		return found[len(found)-1]
	}
	return filepath.Base(path)
}
