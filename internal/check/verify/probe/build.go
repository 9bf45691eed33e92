package probe

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/model"
)

//go:embed main.go.txt
var mainFile []byte

// A Builder compiles probes. Its files exist only in an overlay, so the user's tree stays as it is.
type Builder struct {
	// Dir is the working folder, and Temp an empty one for the programs.
	Dir, Temp string
	Tags      []string
	// Imports are further packages, whose init functions run first.
	Imports []string
	// Missing returns generated files, by path, that the packages may need in order to compile.
	// It is asked only after a failure, and may be nil.
	Missing func() map[string][]byte
	// Compiled is told how many packages the go command has compiled so far. It may be nil.
	Compiled func(packages int)
}

// A buildDirs is where a probe is compiled.
type buildDirs struct {
	// from is the folder in which the go command runs, and host the one below which the probe appears to be.
	from, host string
}

// Build returns the probe of each kind. Kinds share one wherever a single program can import them.
func (b Builder) Build(ctx context.Context, kinds []*model.Decl) (map[*model.Decl]*Probe, error) {
	flags := []string{"-tags=" + strings.Join(b.Tags, ",")}
	if len(b.Tags) == 0 {
		flags = nil
	}
	settings, err := b.goCommand(ctx, b.Dir, "env", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	// Under -mod=mod the go command would edit go.mod.
	if strings.Contains(settings, "-mod=mod") {
		flags = append(flags, "-mod=readonly")
	}
	if len(b.Imports) > 0 {
		paths, err := b.goCommand(ctx, b.Dir, slices.Concat([]string{"list", "-find"}, flags, []string{"--"}, b.Imports)...)
		if err != nil {
			return nil, fmt.Errorf("a package to import is not found:\n%w", err)
		}
		b.Imports = strings.Fields(paths)
	}
	list := append([]string{"list", "-e", "-find", "-f={{if .Dir}}{{.ImportPath}}{{end}}"}, flags...)
	for _, k := range kinds {
		list = append(list, k.Pkg.Path)
	}
	// This fails outside a module, and then each package is built from its own folder.
	visible, _ := b.goCommand(ctx, b.Dir, list...)
	var all []buildDirs
	groups := map[buildDirs][]*model.Decl{}
	for _, k := range kinds {
		s := b.dirsOf(k.Pkg, slices.Contains(strings.Fields(visible), k.Pkg.Path))
		if groups[s] == nil {
			all = append(all, s)
		}
		groups[s] = append(groups[s], k)
	}
	probes := map[*model.Decl]*Probe{}
	for i, s := range all {
		p := &Probe{path: filepath.Join(b.Temp, fmt.Sprintf("probe%d.exe", i)), dir: b.Temp}
		if err := b.compile(ctx, s, groups[s], flags, p.path); err != nil {
			return nil, err
		}
		for _, k := range groups[s] {
			probes[k] = p
		}
	}
	return probes, nil
}

func (b Builder) dirsOf(p *model.Package, visible bool) buildDirs {
	s := buildDirs{b.Dir, b.Dir}
	if !visible {
		s.from = cmp.Or(locate.ModuleRoot(p.Dir), p.Dir)
		s.host = s.from
	}
	// Only a neighbour may import an internal package.
	if at := strings.LastIndex(p.Path+"/", "/internal/"); at >= 0 {
		s.host = filepath.Join(p.Dir, strings.Repeat("../", strings.Count(p.Path[at:], "/")))
	}
	return s
}

func (b Builder) compile(ctx context.Context, s buildDirs, kinds []*model.Decl, flags []string, out string) error {
	dir := filepath.Join(s.host, "crdwright_probe")
	files := map[string][]byte{filepath.Join(dir, "main.go"): mainFile, filepath.Join(dir, "roots.go"): rootsFile(kinds, b.Imports)}
	sources := slices.Sorted(maps.Keys(files))
	build := func() error {
		overlay, err := b.overlay(files)
		if err == nil {
			args := []string{"build", "-v", "-overlay=" + overlay, "-buildvcs=false", "-ldflags=-s -w", "-o", out}
			_, err = b.goCommand(ctx, s.from, slices.Concat(args, flags, sources)...)
		}
		return err
	}
	err := build()
	if err != nil && b.Missing != nil && ctx.Err() == nil {
		if missing := b.Missing(); len(missing) > 0 {
			maps.Copy(files, missing)
			if again := build(); again == nil || strings.Contains(err.Error(), "DeepCopy") {
				err = again
			}
		}
	}
	if err != nil {
		return fmt.Errorf("the packages do not compile:\n%w", err)
	}
	return nil
}

// overlay writes files into the temporary folder, and returns the argument of -overlay for them.
func (b Builder) overlay(files map[string][]byte) (string, error) {
	replace := map[string]string{}
	for path, data := range files {
		replace[path] = filepath.Join(b.Temp, fmt.Sprintf("file%d.go", len(replace)))
		if err := os.WriteFile(replace[path], data, 0o600); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(b.Temp, "overlay.json")
	return name, os.WriteFile(name, data, 0o600)
}

func rootsFile(kinds []*model.Decl, others []string) []byte {
	var imports, entries []string
	for _, path := range others {
		imports = append(imports, fmt.Sprintf("import _ %q\n", path))
	}
	for _, k := range kinds {
		entry := fmt.Sprintf("\t%q: ", k.ID())
		if !slices.ContainsFunc(entries, func(e string) bool { return strings.HasPrefix(e, entry) }) {
			entries = append(entries, fmt.Sprintf("%s(*p%d.%s)(nil),\n", entry, len(imports), k.Name))
			imports = append(imports, fmt.Sprintf("import p%d %q\n", len(imports), k.Pkg.Path))
		}
	}
	return fmt.Appendf(nil, "package main\n\n%s\nvar roots = map[string]interface{}{\n%s}\n", strings.Join(imports, ""), strings.Join(entries, ""))
}

func (b Builder) goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	stderr := buildLog{compiled: b.Compiled}
	cmd.Dir, cmd.Stderr = dir, &stderr
	// The probe runs here, whatever platform the user builds for.
	cmd.Env = append(cmd.Environ(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+b.Temp)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil && len(stderr.text) > 0 {
		err = errors.New(strings.TrimSpace(string(stderr.text)))
	}
	return string(out), err
}

// A buildLog keeps the errors of "go build -v", and counts the lines that only name a package.
type buildLog struct {
	compiled func(int)
	packages int
	// text holds the errors, and from start on the line that is not yet whole.
	text  []byte
	start int
}

func (l *buildLog) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		l.text = append(l.text, line...)
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		if !bytes.ContainsAny(l.text[l.start:], " \t:") {
			l.text = l.text[:l.start]
			l.packages++
			if l.compiled != nil {
				l.compiled(l.packages)
			}
		}
		l.start = len(l.text)
	}
	return len(data), nil
}
