// Package input turns the names on a command line into an API. Every command takes the same sources:
// Go packages, CRD files, a kustomization, "-", git:REF[:PATH], and packages or a folder of a Go module at a version.
package input

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/mod/modfile"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/chart"
	"github.com/crdwright/crdwright/internal/project/checkout"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

const nameSource = "source"

// A Content is a set of things that a source may hold.
type Content uint8

// The contents. The form of a name tells which it holds; with Packages alone, every name is one of packages.
const (
	Packages Content = 1 << iota
	CRDs
	OpenAPI
	// JSONSchemas are those of a catalogue, among files of CRDs.
	JSONSchemas
)

// A Resolver reads the sources of one run. It is safe for concurrent use.
// An API reads its files on demand, so Close must come after its last use.
type Resolver struct {
	// Options are the command line's, and their Config is that of the working folder.
	Options project.Options
	// NamedConfig is the path of --config, or "". It holds for earlier releases too.
	NamedConfig string
	Stdin       io.Reader
	// SearchPath lists the folders in which to look for kustomize.
	SearchPath string

	mu        sync.Mutex
	checkouts []*releaseFiles
	readsGo   atomic.Bool
}

// A Source is an API with its origin.
type Source struct {
	// Name is how to call it: by its ref or version, if it has one.
	Name string
	// Project is nil for an API from files.
	Project *project.Project
	files   *api.API
	// isReleased is set if nobody can change the source any more.
	isReleased bool
	// release has the files of a commit or of a module's version, or is nil.
	release *releaseFiles
}

// API returns the source's API, and reports the problems that keep a command other than crd and lint from using it.
func (s Source) API(diags *diag.List) *api.API { return s.APIWith(config.CRD{}, diags) }

// APIWith is API under further arguments of the crd generator, which have no effect on files.
func (s Source) APIWith(args config.CRD, diags *diag.List) *api.API {
	if s.Project == nil {
		return cmp.Or(s.files, &api.API{})
	}
	a := s.Project.APIWith(args)
	if s.isReleased {
		// A wrong marker in a release had no effect then either.
		diags.Add(api.Holes(a.Problems)...)
	} else {
		diags.Add(api.Blocking(a.Problems)...)
	}
	return a
}

// OrDefault returns the names, or for none the project's packages, or else ./...
func (r *Resolver) OrDefault(names []string) []string {
	for _, given := range [][]string{names, r.Options.Config.Packages} {
		if len(given) > 0 {
			return given
		}
	}
	if file := r.Options.Config; len(file.Generate) > 0 {
		// A project's entries mean the same in each of its folders.
		return []string{filepath.Join(file.Dir(), "...")}
	}
	return []string{"./..."}
}

// HoldsPackages reports whether a name of the working tree is one of Go packages, if it may hold some contents.
func (r *Resolver) HoldsPackages(name string, content Content) bool {
	return !config.IsRelease(r.Options.Dir, name) && place{dir: r.Options.Dir, name: name}.holdsPackages(content)
}

// ReadsGo reports whether any source so far was Go packages.
func (r *Resolver) ReadsGo() bool { return r.readsGo.Load() }

// Read returns the one API that some names stand for. After an error in diags it may be empty.
func (r *Resolver) Read(names []string, content Content, diags *diag.List) Source {
	return r.read(r.OrDefault(names), r.OrDefault(nil), content, r.Options.Config, diags)
}

// A place is a name as it is to be read: in the working folder, or among the files of a release.
type place struct {
	dir, name string
	release   *releaseFiles
}

// read reads names, in which git:REF stands for current at that commit. file is the configuration of local packages.
func (r *Resolver) read(names, current []string, content Content, file *config.File, diags *diag.List) Source {
	s := Source{Name: strings.Join(names, ", ")}
	fail := func(d diag.Diagnostic) Source {
		diags.Add(d)
		return s
	}
	var places []place
	for _, name := range names {
		found, err := r.find(name, current, content)
		if err != nil {
			d := diag.Errorf(diag.Range{}, nameSource, "cannot read %s: %v", name, err)
			if errors.Is(err, checkout.ErrNoCommit) {
				d = d.WithHint("a shallow clone, as in CI, lacks it until it is fetched; with actions/checkout, set fetch-depth: 0")
			}
			return fail(d)
		}
		places = append(places, found...)
	}
	first := places[0]
	if first.release != nil {
		s.Name, s.isReleased, s.release = first.release.name, true, first.release
	}
	isGo, o := first.holdsPackages(content), r.Options
	for _, p := range places {
		if p.holdsPackages(content) != isGo || isGo && p.release != first.release {
			return fail(diag.Errorf(diag.Range{}, nameSource, "%s and %s cannot be read as one API", first.name, p.name).
				WithHint("name either CRDs, or Go packages of one release"))
		}
		o.Patterns = append(o.Patterns, p.name)
	}
	if !isGo {
		s.files = r.readFiles(places, content, diags)
		return s
	}
	o.Dir, o.Config, o.ReadCRDs = first.dir, file, r.readShipped
	if first.release != nil {
		o.Config = config.Load(cmp.Or(first.release.config, config.Find(o.Dir)), diags)
	}
	r.readsGo.Store(true)
	s.Project = project.Load(o, diags)
	return s
}

func (r *Resolver) readShipped(source string, diags *diag.List) *api.API {
	return r.Read([]string{source}, CRDs, diags).API(diags)
}

func (r *Resolver) readFiles(places []place, content Content, diags *diag.List) *api.API {
	sources := fromfile.Sources{Dir: r.Options.Dir, Stdin: r.Stdin, OnlyCRDs: content&OpenAPI == 0, Built: map[string]manifest.Stream{}}
	sources.JSONSchemas = content&JSONSchemas != 0
	loader := kustomize.NewLoader(sources.Dir)
	for _, p := range places {
		if p.release != nil {
			// Positions name a file as its path does, and Relocate needs the whole of it.
			p.name = locate.Abs(p.dir, p.name)
		}
		sources.Paths = append(sources.Paths, p.name)
		folder := p.name
		if slices.Contains(kustomize.FileNames, filepath.Base(folder)) {
			folder = filepath.Dir(folder)
		}
		if k := loader.Load(folder); k != nil {
			objects, problems := loader.Objects(k, kustomize.FindProgram(r.SearchPath), fromfile.ReadOptions)
			if problems != nil {
				diags.Add(problems...)
				return nil
			}
			sources.Built[p.name] = objects
		} else if chart.IsIn(locate.Abs(sources.Dir, folder)) {
			sources.Built[p.name] = chart.CRDs(sources.Dir, folder, r.SearchPath, fromfile.ReadOptions)
		}
	}
	return fromfile.Read(sources, diags)
}

// holdsPackages tells a pattern of Go packages from the path of files. A folder of CRDs may have a Go file that embeds them.
func (p place) holdsPackages(content Content) bool {
	if content == Packages || strings.Contains(p.name, "...") || strings.HasSuffix(p.name, ".go") {
		return true
	}
	if content&Packages == 0 || p.name == "-" {
		return false
	}
	full := locate.Abs(p.dir, p.name)
	entries, err := os.ReadDir(full)
	if err != nil {
		host, _, hasPath := strings.Cut(p.name, "/")
		isImportPath := hasPath && strings.Contains(strings.Trim(host, "."), ".") || strings.HasPrefix(p.name+"/", modulePath(p.dir)+"/") && host != ""
		return isImportPath && !exists(full) && !IsManifestName(p.name)
	}
	hasManifests := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || IsManifestName(e.Name()) })
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		if !strings.HasSuffix(e.Name(), ".go") {
			return false
		}
		text, _ := os.ReadFile(filepath.Join(full, e.Name()))
		return !hasManifests || bytes.Contains(text, []byte("ObjectMeta"))
	})
}

// modulePath returns the path of the module that holds a folder, or "".
func modulePath(dir string) string {
	data, _ := os.ReadFile(filepath.Join(locate.ModuleRoot(dir), "go.mod"))
	return modfile.ModulePath(data)
}

// IsManifestName reports whether a file's extension is that of YAML or JSON, gzipped or not.
func IsManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".gz"}, strings.ToLower(filepath.Ext(name)))
}

// FixedPart returns a pattern without the part from the element that holds "...".
func FixedPart(pattern string) string {
	if fixed, rest, wild := strings.Cut(pattern, "..."); wild && !strings.Contains(rest, "@") {
		return filepath.Dir(fixed + "x")
	}
	return filepath.Clean(pattern)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
