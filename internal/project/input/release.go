package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/checkout"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// A Release is an earlier state of an API.
type Release struct {
	// Source is as the user wrote it, and Name is its ref or version if it has one.
	Source, Name string
	API          *api.API
}

// Releases reads each source as it was shipped. git:REF stands for the current names at that commit. If those are Go packages,
// each kind has the CRD that the commit holds for it. If they are CRDs, they know the Go types that the commit has for them.
// Old Go packages are built under their own configuration and today's flags. A source that has no kind is an error.
func (r *Resolver) Releases(sources, current []string, diags *diag.List) []Release {
	// The session has reported a name that is not declared.
	variant, _ := r.Options.Config.VariantOf(r.Options.Config.CRD.With(r.Options.CRD))
	return r.ReleasesOf(variant, sources, current, diags)
}

// ReleasesOf is Releases for one of today's variants, in place of the one that the options select.
func (r *Resolver) ReleasesOf(variant config.Variant, sources, current []string, diags *diag.List) []Release {
	return r.releases(func(p *project.Project) *project.Project { return p.AsEarlier(variant) }, sources, current, true, diags)
}

// ReleasesAsNamed is Releases with nothing but what the names stand for, so that Go packages give the CRDs that they would today.
// They are in the variant of today's project, which is nil for an API from files.
func (r *Resolver) ReleasesAsNamed(today *project.Project, sources, current []string, diags *diag.List) []Release {
	return r.releases(func(p *project.Project) *project.Project { return p.Matching(today) }, sources, current, false, diags)
}

func (r *Resolver) releases(
	inVariant func(*project.Project) *project.Project, sources, current []string, asShipped bool, diags *diag.List,
) (releases []Release) {
	for _, source := range sources {
		var problems diag.List
		file := r.Options.Config
		// Another checkout of the project has a configuration of its own.
		if dir := locate.Abs(r.Options.Dir, FixedPart(source)); r.NamedConfig == "" && exists(dir) && locate.ModuleRoot(dir) != "" {
			file = config.Load(config.Find(locate.ModuleRoot(dir)), &problems)
		}
		s := r.read([]string{source}, r.OrDefault(current), Packages|CRDs, file, &problems)
		s.isReleased = true
		if s.Project != nil {
			s.Project = inVariant(s.Project)
		}
		release := Release{source, s.Name, s.API(&problems)}
		if source == "-" {
			release.Name = "standard input"
		}
		if !problems.HasErrors() {
			problems.Add(NeedKinds(release.API, source)...)
		}
		switch ref, isGit := strings.CutPrefix(source, "git:"); {
		case !asShipped || !isGit || s.release == nil || problems.HasErrors():
		case s.Project == nil:
			release.API = r.withDecoders(release.API, s.release)
		case !strings.Contains(ref, ":"):
			release.API = r.withShippedCRDs(release.API, s.release, ref, &problems)
		}
		diags.Add(diag.Errors(problems.Sorted())...)
		if !problems.HasErrors() {
			releases = append(releases, release)
		}
	}
	return releases
}

// NeedKinds returns an error if an API has no kind.
func NeedKinds(a *api.API, name string) []diag.Diagnostic {
	if len(a.Kinds)+len(a.JSONSchemas) > 0 {
		return nil
	}
	return []diag.Diagnostic{diag.Errorf(diag.Range{}, nameSource, "%s declares no kind", name).
		WithHint("name the API's packages, as in ./api/..., or its CRDs")}
}

// releaseFiles are the files of a commit or of a module's version.
type releaseFiles struct {
	scratch output.Scratch
	// name is the ref or the version. root is the folder that holds the files, and prefix what stands for it in a position.
	name, root, prefix string
	// config is the path of the release's configuration, if the user has named one.
	config string
	gaps   []checkout.Gap
}

// Close removes the files of all releases.
func (r *Resolver) Close() {
	for _, c := range r.checkouts {
		c.scratch.Remove()
	}
}

// Relocate gives a position in a release a name that outlives its files, such as git:v1.2.0:api/v1/types.go.
func (r *Resolver) Relocate(d diag.Diagnostic) diag.Diagnostic {
	for _, c := range r.checkouts {
		root := cmp.Or(c.root, c.scratch.Dir) + string(filepath.Separator)
		d.Message = strings.ReplaceAll(d.Message, root, c.prefix)
		if rel, inside := strings.CutPrefix(d.Range.Path(), root); inside {
			line, column := d.Range.Position()
			source := diag.OneLine(c.prefix+filepath.ToSlash(rel), line, d.Range.Source.Line(line))
			source.Hidden = d.Range.Source.Hidden
			start := min(column-1, len(source.Text))
			d.Range = diag.Range{Source: source, Start: start, End: min(start+d.Range.End-d.Range.Start, len(source.Text))}
		}
	}
	return d
}

// find returns the places of a name, and puts those of a release on disk.
func (r *Resolver) find(name string, current []string, content Content) (places []place, err error) {
	if name == "" {
		return nil, errors.New("a path is empty")
	}
	if !config.IsRelease(r.Options.Dir, name) {
		return []place{{dir: r.Options.Dir, name: name}}, nil
	}
	c := &releaseFiles{config: r.NamedConfig}
	c.scratch, err = output.NewScratch("release")
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.checkouts = append(r.checkouts, c)
	r.mu.Unlock()
	err = c.scratch.Fill(func(ctx context.Context) error {
		if ref, isGit := strings.CutPrefix(name, "git:"); isGit {
			places, err = c.fromCommit(ctx, r.Options.Dir, ref, current, content)
		} else {
			at := strings.LastIndex(name, "@")
			places, err = c.fromModule(ctx, r.Options.Dir, name[:at], name[at+1:], content)
		}
		return err
	})
	return places, err
}

func (c *releaseFiles) fromCommit(ctx context.Context, dir, source string, names []string, content Content) (places []place, err error) {
	ref, only, hasPath := strings.Cut(source, ":")
	if hasPath {
		names = []string{only}
	}
	repository := locate.RepositoryRoot(dir)
	switch {
	case repository == "":
		return nil, errors.New("the working directory is in no git repository")
	case ref == "" || names[0] == "":
		return nil, errors.New("its form is git:REF or git:REF:PATH, as in git:origin/main")
	case slices.ContainsFunc(names, func(name string) bool { return name == "-" || config.IsRelease(dir, name) }):
		return nil, fmt.Errorf("%s has no path at a commit; name one, as in git:%s:config/crd/bases", strings.Join(names, ", "), ref)
	}
	c.name, c.root, c.prefix = ref, c.scratch.Dir, "git:"+ref+":"
	inCheckout := func(file string) (string, bool) {
		rel, err := filepath.Rel(repository, locate.Abs(dir, file))
		return filepath.Join(c.root, rel), err == nil && filepath.IsLocal(rel)
	}
	movedDir, _ := inCheckout(".")
	for _, name := range names {
		moved, inside := inCheckout(name)
		if !inside {
			return nil, fmt.Errorf("%s is outside the repository", name)
		} else if filepath.IsAbs(name) {
			name = moved
		}
		places = append(places, place{movedDir, name, c})
	}
	// CRDs may be links to anywhere in the repository, and the configuration may have any name.
	c.gaps, err = checkout.Git(ctx, repository, ref, c.root, func(file string) bool {
		isNamed := slices.ContainsFunc(names, func(name string) bool { return path.Base(file) == filepath.Base(name) })
		return checkout.IsGoSource(file) || IsManifestName(file) || isNamed || isForKustomize(file)
	})
	for _, p := range places {
		if err == nil {
			err = p.checkGaps(repository, content)
		}
	}
	if moved, inside := inCheckout(c.config); c.config != "" && inside && exists(moved) {
		c.config = moved
	}
	return places, cmp.Or(err, os.MkdirAll(movedDir, 0o700))
}

// isForKustomize reports whether a kustomization may need a file that is neither YAML nor JSON by its name.
func isForKustomize(file string) bool {
	return slices.Contains(kustomize.FileNames, path.Base(file)) || slices.Contains([]string{".env", ".patch", ".properties"}, path.Ext(file))
}

func (c *releaseFiles) fromModule(ctx context.Context, dir, pattern, version string, content Content) ([]place, error) {
	if pattern == "" || version == "" {
		return nil, errors.New("its form is PACKAGES@VERSION, as in example.com/project/api/...@v1.2.0")
	}
	if build.IsLocalImport(filepath.ToSlash(pattern)) {
		full := locate.Abs(dir, pattern)
		root := locate.ModuleRoot(FixedPart(full))
		if root == "" {
			return nil, fmt.Errorf("%s is in no Go module; give its import path", pattern)
		}
		pattern = modulePath(root) + filepath.ToSlash(strings.TrimPrefix(full, root))
	}
	m, err := checkout.Download(ctx, filepath.ToSlash(FixedPart(pattern)), version, c.scratch.Dir)
	if err != nil {
		return nil, err
	}
	c.name, c.root, c.prefix = m.Version, m.Dir, m.Path+"@"+m.Version+"/"
	p := place{m.Dir, "." + strings.TrimPrefix(pattern, m.Path), c}
	if p.holdsPackages(content) {
		c.root = filepath.Join(c.scratch.Dir, "module")
		p.dir = c.root
		// The configuration may name released CRDs.
		isConfigured := exists(filepath.Join(m.Dir, config.Name))
		err = m.CopySource(ctx, c.root, func(file string) bool { return isConfigured && IsManifestName(file) })
	}
	return []place{p}, err
}

// IsInRelease reports whether a path is among the files of a release, which are gone after the run.
func (r *Resolver) IsInRelease(path string) bool {
	return slices.ContainsFunc(r.checkouts, func(c *releaseFiles) bool { return strings.HasPrefix(path, c.scratch.Dir) })
}
