package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/modfile"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/checkout"
	"github.com/crdwright/crdwright/internal/project/config"
)

const nameAgainst = "against"

// addAgainst declares --against, whose values loadReleases reads.
func addAgainst(cmd *cobra.Command, sources *[]string) {
	cmd.Flags().StringArrayVar(sources, "against", nil,
		"an earlier release `OLD`: CRDs (a file, a folder or -), Go packages, git:REF[:PATH] or PACKAGES@VERSION; may be repeated")
}

// A release is the API that one value of --against names.
type release struct {
	// Source is that value. Name is how to call it: by its ref or version, if it has one.
	Source, Name string
	API          *api.API
	// root is the folder that holds a checkout's files, and prefix is what stands for it in a position.
	root, prefix string
}

// relocate returns a position in a checkout under a name that outlives it, such as git:v1.2.0:api/v1/types.go.
func (r release) relocate(at diag.Range) diag.Range {
	rel, inside := strings.CutPrefix(at.Path(), r.root+string(filepath.Separator))
	if r.root != "" && inside {
		line, column := at.Position()
		text := at.Source.Line(line)
		start := min(column-1, len(text))
		return diag.Range{Source: diag.OneLine(r.prefix+filepath.ToSlash(rel), line, text), Start: start, End: min(start+at.End-at.Start, len(text))}
	}
	return at
}

// loadReleases reads each value of --against. current names the present API, as packages or paths; git:REF stands for
// the same at that commit. A release that cannot be read, or has no kind, is an error in diags and is left out.
//
// An API reads its files on demand, so call cleanup only after its last use.
func (f *projectFlags) loadReleases(env Env, sources, current []string, diags *diag.List) (releases []release, cleanup func()) {
	var folders []string
	for _, source := range sources {
		l := &releaseLoader{flags: f, env: env, release: release{Source: source, Name: source}}
		if source == "-" {
			l.Name = "standard input"
		}
		if err := l.load(current); err != nil {
			d := diag.Errorf(diag.Range{}, nameAgainst, "cannot read %s: %v", source, err)
			if errors.Is(err, checkout.ErrNoCommit) {
				d = d.WithHint("a shallow clone, as in CI, lacks it until it is fetched; with actions/checkout, set fetch-depth: 0")
			}
			l.diags.Add(d)
		} else if !l.diags.HasErrors() && len(l.API.Kinds) == 0 {
			l.diags.Add(diag.Errorf(diag.Range{}, nameAgainst, "%s declares no kind", source).WithHint("name the API's packages, as in ./api/..., or its CRDs"))
		}
		for _, d := range diag.Errors(l.diags.Sorted()) {
			if d.Range = l.relocate(d.Range); !d.Range.IsValid() && d.Name != nameAgainst && l.root != "" {
				d.Message = "in " + source + ": " + strings.ReplaceAll(d.Message, l.root+string(filepath.Separator), "")
			}
			diags.Add(d)
		}
		if folders = append(folders, l.temp); !l.diags.HasErrors() {
			releases = append(releases, l.release)
		}
	}
	return releases, func() {
		for _, folder := range folders {
			// A folder left in the temporary one does not spoil the result.
			_ = os.RemoveAll(folder)
		}
	}
}

type releaseLoader struct {
	release
	flags *projectFlags
	env   Env
	temp  string
	diags diag.List
}

func (l *releaseLoader) load(current []string) (err error) {
	ref, isGit := strings.CutPrefix(l.Source, "git:")
	at := strings.LastIndex(l.Source, "@")
	if !isGit && (at < 0 || exists(locate.Abs(l.env.Dir, fixedPart(l.Source)))) {
		// Another checkout of the project has a configuration of its own.
		dir := l.env.Dir
		if root := locate.ModuleRoot(locate.Abs(dir, fixedPart(l.Source))); root != "" && exists(locate.Abs(dir, fixedPart(l.Source))) {
			dir = root
		}
		l.read(l.env.Dir, []string{l.Source}, cmp.Or(l.flags.configPath(l.env), config.Find(dir)))
		return nil
	}
	if l.temp, err = os.MkdirTemp("", "crdwright-against-"); err != nil {
		return err
	}
	if isGit {
		return l.loadCommit(ref, current)
	}
	return l.loadModule(l.Source[:at], l.Source[at+1:])
}

// read makes the API of packages or files. An earlier release is built under its own configuration and today's flags.
func (l *releaseLoader) read(dir string, names []string, configPath string) {
	env, flags := l.env, *l.flags
	env.Dir, flags.config = dir, configPath
	switch {
	case namesPackages(dir, names[0]):
		// Nobody can correct a marker in a release, and it had no effect then either.
		l.API = flags.load(env, names, &l.diags).API()
		l.diags.Add(api.Holes(l.API.Problems)...)
	case l.root != "":
		// Positions name a file as its path does, and relocate needs the whole of it.
		names = slices.Clone(names)
		for i, name := range names {
			names[i] = locate.Abs(dir, name)
		}
		fallthrough
	default:
		l.API = env.readSchemas(names, true, &l.diags)
	}
}

func (l *releaseLoader) loadCommit(source string, current []string) error {
	ref, only, hasPath := strings.Cut(source, ":")
	if hasPath {
		current = []string{only}
	}
	repository := locate.RepositoryRoot(l.env.Dir)
	switch {
	case repository == "":
		return errors.New("the working folder is in no git repository")
	case ref == "" || len(current) == 0 || current[0] == "":
		return errors.New("its form is git:REF or git:REF:PATH, as in git:origin/main")
	case slices.Contains(current, "-"):
		return fmt.Errorf("standard input has no path at a commit; name one, as in git:%s:config/crd/bases", ref)
	}
	l.Name, l.root, l.prefix = ref, l.temp, "git:"+ref+":"
	inCheckout := func(file string) (string, bool) {
		rel, err := filepath.Rel(repository, locate.Abs(l.env.Dir, file))
		return filepath.Join(l.root, rel), err == nil && filepath.IsLocal(rel)
	}
	names := slices.Clone(current)
	for i, name := range names {
		moved, inside := inCheckout(name)
		if !inside {
			return fmt.Errorf("%s is outside the repository", name)
		} else if filepath.IsAbs(name) {
			names[i] = moved
		}
	}
	// CRDs may be links to anywhere in the repository, and the configuration may have any name.
	err := checkout.Git(repository, ref, l.root, func(file string) bool {
		return checkout.IsGoSource(file) || isManifestName(file) || slices.ContainsFunc(current, func(name string) bool { return path.Base(file) == filepath.Base(name) })
	})
	if err != nil {
		return err
	}
	dir, _ := inCheckout(".")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	configPath := l.flags.configPath(l.env)
	if moved, inside := inCheckout(configPath); configPath != "" && inside && exists(moved) {
		configPath = moved
	}
	l.read(dir, names, configPath)
	return nil
}

func (l *releaseLoader) loadModule(pattern, version string) error {
	if pattern == "" || version == "" {
		return errors.New("its form is PACKAGES@VERSION, as in example.com/project/api/...@v1.2.0")
	}
	if build.IsLocalImport(filepath.ToSlash(pattern)) {
		full := locate.Abs(l.env.Dir, pattern)
		root := locate.ModuleRoot(fixedPart(full))
		data, err := os.ReadFile(filepath.Join(root, "go.mod"))
		if root == "" || err != nil {
			return fmt.Errorf("%s is in no Go module; give its import path", pattern)
		}
		pattern = modfile.ModulePath(data) + filepath.ToSlash(strings.TrimPrefix(full, root))
	}
	m, err := checkout.Download(filepath.ToSlash(fixedPart(pattern)), version, l.temp)
	if err != nil {
		return err
	}
	l.Name, l.root, l.prefix = m.Version, m.Dir, m.Path+"@"+m.Version+"/"
	name := "." + strings.TrimPrefix(pattern, m.Path)
	if namesPackages(m.Dir, name) {
		l.root = filepath.Join(l.temp, "module")
		// The configuration may name released CRDs.
		isConfigured := exists(filepath.Join(m.Dir, config.Name))
		if err := m.CopySource(l.root, func(file string) bool { return isConfigured && isManifestName(file) }); err != nil {
			return err
		}
	}
	l.read(l.root, []string{name}, l.flags.configPath(l.env))
	return nil
}

// namesPackages tells a pattern of Go packages from the path of CRDs. A folder is a package if its Go files could declare a kind,
// since a folder of CRDs may have a Go file that embeds them.
func namesPackages(dir, name string) bool {
	full := locate.Abs(dir, name)
	entries, err := os.ReadDir(full)
	switch {
	case name == "-":
		return false
	case err == nil:
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
			if !strings.HasSuffix(e.Name(), ".go") {
				return false
			}
			text, _ := os.ReadFile(filepath.Join(full, e.Name()))
			return bytes.Contains(text, []byte("ObjectMeta"))
		})
	case strings.Contains(name, "...") || strings.HasSuffix(name, ".go"):
		return true
	}
	host, _, hasPath := strings.Cut(name, "/")
	return hasPath && strings.Contains(strings.Trim(host, "."), ".") && !exists(full) && !isManifestName(name)
}

func isManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".gz"}, strings.ToLower(filepath.Ext(name)))
}

// fixedPart returns a pattern without the part from the element that holds "...".
func fixedPart(pattern string) string {
	if fixed, rest, wild := strings.Cut(pattern, "..."); wild && !strings.Contains(rest, "@") {
		return filepath.Dir(fixed + "x")
	}
	return filepath.Clean(pattern)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
