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

// Probes holds the probe of each kind and converter. They share one wherever a single program can import them.
type Probes struct {
	OfKind      map[*model.Decl]*Probe
	OfConverter map[*Converter]*Probe
}

// A program is what one probe holds.
type program struct {
	buildDirs
	probe     *Probe
	kinds     []*model.Decl
	functions []Function
}

// Build compiles the probes of some kinds and converters.
func (b Builder) Build(ctx context.Context, kinds []*model.Decl, converters ...*Converter) (*Probes, error) {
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
	for _, c := range converters {
		list = append(list, c.Pkg.Path)
	}
	// This fails outside a module, and then each package is built from its own folder.
	visible, _ := b.goCommand(ctx, b.Dir, list...)
	var programs []*program
	programOf := func(p *model.Package) *program {
		dirs := b.dirsOf(p, slices.Contains(strings.Fields(visible), p.Path))
		if i := slices.IndexFunc(programs, func(other *program) bool { return other.buildDirs == dirs }); i >= 0 {
			return programs[i]
		}
		path := filepath.Join(b.Temp, fmt.Sprintf("probe%d.exe", len(programs)))
		programs = append(programs, &program{buildDirs: dirs, probe: &Probe{path: path, dir: b.Temp}})
		return programs[len(programs)-1]
	}
	probes := &Probes{map[*model.Decl]*Probe{}, map[*Converter]*Probe{}}
	for _, k := range kinds {
		p := programOf(k.Pkg)
		p.kinds, probes.OfKind[k] = append(p.kinds, k), p.probe
	}
	for _, c := range converters {
		p := programOf(c.Pkg)
		p.kinds, p.functions = append(p.kinds, c.Spoke, c.Hub), append(p.functions, c.ToHub, c.FromHub)
		probes.OfConverter[c] = p.probe
	}
	for _, p := range programs {
		if err := b.compile(ctx, p, flags); err != nil {
			return nil, err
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

func (b Builder) compile(ctx context.Context, p *program, flags []string) error {
	dir := filepath.Join(p.host, "crdwright_probe")
	sources := []string{filepath.Join(dir, "main.go"), filepath.Join(dir, "roots.go")}
	files := map[string][]byte{sources[0]: mainFile}
	files[sources[1]] = p.rootsFile(b.Imports, files)
	build := func() error {
		overlay, err := b.overlay(files)
		if err == nil {
			args := []string{"build", "-v", "-overlay=" + overlay, "-buildvcs=false", "-ldflags=-s -w", "-o", p.probe.path}
			_, err = b.goCommand(ctx, p.from, slices.Concat(args, flags, sources)...)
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

// rootsFile returns the file that names the program's kinds and functions. It may add to the files of the overlay.
func (p *program) rootsFile(others []string, files map[string][]byte) []byte {
	var imports, entries, functions []string
	for _, path := range others {
		imports = append(imports, fmt.Sprintf("import _ %q\n", path))
	}
	for _, k := range p.kinds {
		entry := fmt.Sprintf("\t%q: ", k.ID())
		if !slices.ContainsFunc(entries, func(e string) bool { return strings.HasPrefix(e, entry) }) {
			entries = append(entries, fmt.Sprintf("%s(*p%d.%s)(nil),\n", entry, len(imports), k.Name))
			imports = append(imports, fmt.Sprintf("import p%d %q\n", len(imports), k.Pkg.Path))
		}
	}
	for i, f := range p.functions {
		functions = append(functions, fmt.Sprintf("\t%q: p%d.%s,\n", f.ID(), len(imports), f.exportedName(files, i)))
		imports = append(imports, fmt.Sprintf("import p%d %q\n", len(imports), f.Pkg.Path))
	}
	const layout = "package main\n\n%s\nvar roots = map[string]interface{}{\n%s}\n\nvar functions = map[string]interface{}{\n%s}\n"
	return fmt.Appendf(nil, layout, strings.Join(imports, ""), strings.Join(entries, ""), strings.Join(functions, ""))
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
