package input

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// notShipped names the folders whose CRDs are another project's, or are only for tests.
var notShipped = []string{"vendor", "third_party", "node_modules", "testdata", "test", "tests", "e2e"}

// files returns the paths of a release's files that a test accepts, outside hidden folders and those of notShipped.
func (c *releaseFiles) files(wanted func(name string) bool) (paths []string) {
	// The walk fails only for a folder that cannot be read, and the checkout has made them all.
	_ = filepath.WalkDir(c.root, func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || path == c.root:
		case e.IsDir() && (slices.Contains(notShipped, e.Name()) || strings.HasPrefix(e.Name(), ".")):
			return fs.SkipDir
		case !e.IsDir() && wanted(e.Name()):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// withShippedCRDs returns the API of a commit's Go packages, with the CRDs that the commit holds in place of those that would be generated today.
// A kind whose CRD it does not hold stays as it is.
func (r *Resolver) withShippedCRDs(types *api.API, c *releaseFiles, ref string, diags *diag.List) *api.API {
	finder := crdFinder{release: c, manifests: c.files(IsManifestName), loader: kustomize.NewLoader(c.root), kinds: map[string][]*api.Kind{}}
	a, sources, folders := new(*types), map[string]*api.API{}, map[string]bool{}
	a.Kinds = slices.Clone(types.Kinds)
	for i, k := range types.Kinds {
		file := finder.fileOf(k)
		if file == "" {
			continue
		}
		source := cmp.Or(finder.kustomizationOf(file), file)
		if sources[source] == nil {
			var problems diag.List
			sources[source] = cmp.Or(r.readFiles([]place{{c.root, source, c}}, CRDs, &problems), &api.API{})
			for _, d := range diag.Errors(problems.Sorted()) {
				diags.Add(d.WithHint("%s", strings.TrimSpace(d.Hint+"\nthese are the CRDs that "+ref+
					" shipped; to compare with others, or with its Go packages alone, name them as in git:"+ref+":PATH")))
			}
		}
		if shipped := sources[source].Kind(k.Group, k.Names.Kind); shipped != nil {
			a.Kinds[i] = withGoTypes(shipped, k)
			if source == file {
				source = filepath.Dir(file)
			}
			folder, _ := filepath.Rel(c.root, source)
			folders[filepath.ToSlash(folder)] = true
		}
	}
	a.ShippedIn = slices.Sorted(maps.Keys(folders))
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		a.AlsoShipped = append(a.AlsoShipped, sources[source].Kinds...)
	}
	// A kind that the named packages did not declare then may have been in others.
	for _, file := range finder.manifests {
		if folder, _ := filepath.Rel(c.root, filepath.Dir(file)); folders[filepath.ToSlash(folder)] && sources[file] == nil {
			a.AlsoShipped = append(a.AlsoShipped, finder.kindsIn(file)...)
		}
	}
	return a
}

// A crdFinder looks for the CRDs of Go kinds among the files of a release.
type crdFinder struct {
	release   *releaseFiles
	manifests []string
	loader    *kustomize.Loader
	// kinds remembers the results of kindsIn, and texts has the manifests that may hold a whole CRD.
	kinds map[string][]*api.Kind
	texts map[string][]byte
}

func (f *crdFinder) kindsIn(file string) []*api.Kind {
	if _, ok := f.kinds[file]; !ok {
		text, _ := os.ReadFile(file)
		f.kinds[file] = fromfile.CRDsIn(text)
	}
	return f.kinds[file]
}

// candidates returns the files that a generator would have written for a kind, or else all that look as if they held its CRD.
func (f *crdFinder) candidates(k *api.Kind) (files []string) {
	for _, file := range f.manifests {
		if filepath.Base(file) == k.FileName("") {
			files = append(files, file)
		}
	}
	if files != nil {
		return files
	}
	if f.texts == nil {
		f.texts = map[string][]byte{}
		for _, file := range f.manifests {
			if text, _ := os.ReadFile(file); bytes.Contains(text, []byte(api.CRDKind)) && bytes.Contains(text, []byte("served")) {
				f.texts[file] = text
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(f.manifests), func(file string) bool { return !bytes.Contains(f.texts[file], []byte(k.Name)) })
}

// fileOf returns the file with the CRD of a kind, or "". Of several it takes the one nearest to the Go types, and then one below config.
// If none can be read it returns one all the same, so that reading it fails, unless it is a template.
func (f *crdFinder) fileOf(k *api.Kind) string {
	var best, unreadable string
	least := 0
	for _, file := range f.candidates(k) {
		kinds := f.kindsIn(file)
		i := slices.IndexFunc(kinds, func(other *api.Kind) bool { return other.Group == k.Group && other.Names.Kind == k.Names.Kind })
		if i < 0 {
			if text, _ := os.ReadFile(file); kinds == nil && !bytes.Contains(text, []byte("{{")) {
				unreadable = file
			}
			continue
		}
		score := 4 * distance(kinds[i], k)
		// Variants may differ only in their constraints.
		if !isSameVariant(kinds[i], k, file) {
			score += 2
		}
		if !strings.Contains(filepath.ToSlash(strings.TrimPrefix(file, f.release.root)), "/config/") {
			score++
		}
		if best == "" || score < least {
			best, least = file, score
		}
	}
	return cmp.Or(best, unreadable)
}

// isSameVariant reports whether the CRD in a file has the schemas of a kind from Go, or lies in a folder that is named for its variant.
func isSameVariant(shipped, k *api.Kind, file string) bool {
	digests := schema.NewDigests(schema.IgnoreDocs)
	differs := func(v *api.Version) bool {
		return digests.Of(v.Schema) != digests.Of(cmp.Or(shipped.Version(v.Name), &api.Version{}).Schema)
	}
	return filepath.Base(filepath.Dir(file)) == k.Variant && k.Variant != config.Variant{}.String() || !slices.ContainsFunc(k.Versions, differs)
}

// distance counts the versions and the fields that only one of two kinds has.
func distance(a, b *api.Kind) (count int) {
	var missing func(n, in *schema.Node)
	missing = func(n, in *schema.Node) {
		if n == nil || in == nil {
			count++
			return
		}
		for step, child := range n.Children() {
			missing(child, in.Lookup(schema.Path{step}))
		}
	}
	for _, pair := range [][2]*api.Kind{{a, b}, {b, a}} {
		for _, v := range pair[0].Versions {
			missing(v.Schema, cmp.Or(pair[1].Version(v.Name), &api.Version{}).Schema)
		}
	}
	return count
}

// kustomizationOf returns the nearest folder around a file whose kustomization uses it, or "".
func (f *crdFinder) kustomizationOf(file string) string {
	for folder := range locate.Ancestors(filepath.Dir(file), f.release.root) {
		root := f.loader.Load(folder)
		if root == nil {
			continue
		}
		for k := range root.All() {
			if slices.Contains(k.Resources, f.loader.Abs(file)) {
				return folder
			}
		}
	}
	return ""
}
