// Package adopt works out the configuration under which generate reproduces the files that a project has.
//
//  1. The survey reads the project's files, and notes those that look generated and the packages that have markers.
//  2. For each such output, the generator runs in memory with likely packages and arguments, until the bytes match.
//  3. Each entry is then read back from its YAML and run as generate would run it. One that would change a file is written as a comment.
//
// It runs none of the project's code, and writes nothing.
package adopt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// Options say where the project is.
type Options struct {
	// Root is the folder of the configuration.
	Root string
	// Existing is the text of a configuration that is to be extended, or nil.
	Existing []byte
	// Version is crdwright's own.
	Version string
}

// A Proposal is a configuration, and what it reproduces.
type Proposal struct {
	Options
	Entries []*Entry
	// Unmatched says, for each other file or folder that looks generated, why no entry is for it.
	Unmatched                 []string
	existing                  *config.File
	compat                    bool
	packages, crds, manifests []string
}

// An Entry is one of the section generate.
type Entry struct {
	Generator string
	// Out is relative to the root, or "" for Go code.
	Out string
	// Files counts those that it reproduces. Problem says why it would change some, and so is only a comment.
	Files   int
	Problem string
	// IsNew is set if its files do not exist yet.
	IsNew bool

	// replaces names the tool that wrote its files, if it does not reproduce that one's text.
	replaces string

	arguments jsonval.Value
	layout    string
	omit      []string
	// folders are those of its packages, and others those that would change its output if they were among them.
	folders, others []string
	packages        []string
}

// isFixture reports whether an entry writes CRDs that serve the project's tests, and do not ship.
func (e *Entry) isFixture() bool {
	return e.Generator == string(marker.CRD) && slices.ContainsFunc(strings.Split(e.Out, "/"), func(name string) bool {
		return slices.Contains([]string{"test", "tests", "testing", "e2e", "fixtures"}, name)
	})
}

// Propose looks at a project. It returns nil if it reports an error.
func Propose(o Options, diags *diag.List) *Proposal {
	p := &Proposal{Options: o}
	p.existing = p.parse(o.Existing, diags)
	if diags.HasErrors() {
		return nil
	}
	s := &search{survey: takeSurvey(o.Root), Proposal: p}
	s.load()
	if s.project != nil {
		s.findCRDs()
		s.findGoCode()
		s.findClients()
		s.findCompanions()
		s.findManifests()
	}
	s.findPublished()
	s.addDefaults()
	s.choosePackages()
	// A file in flow style, or with a closed document, cannot take more keys at its end.
	p.parse(p.YAML(), diags)
	if diags.HasErrors() {
		return nil
	}
	p.confirm()
	s.chooseChecks()
	return p
}

func (p *Proposal) parse(text []byte, diags *diag.List) *config.File {
	return config.Parse(&diag.Source{Path: filepath.Join(p.Root, config.Name), Text: text}, diags)
}

// A search is the state of Propose.
type search struct {
	*survey
	*Proposal
	// project has every package with markers that could be loaded. It is nil if there is none.
	project *project.Project
}

// load reads the packages that have markers. A module that cannot be loaded does not keep the others from it.
func (s *search) load() {
	var groups [][]string
	for _, module := range s.modules {
		folders := slices.DeleteFunc(slices.Clone(s.marked), func(dir string) bool { return locate.ModuleRoot(dir) != module })
		if len(folders) > 0 {
			groups = append(groups, folders)
		}
	}
	problems := make([]diag.List, len(groups))
	for i, p := range parallel.Map(parallel.Indexes(groups), func(i int) *project.Project {
		resolver := input.Resolver{Options: project.Options{Dir: s.Root, Config: s.existing}}
		return resolver.Read(groups[i], input.Packages, &problems[i]).Project
	}) {
		if errors := diag.Errors(problems[i].Sorted()); len(errors) > 0 {
			s.unmatched(locate.ModuleRoot(groups[i][0]), "its packages cannot be loaded: %s", s.describe(errors[0]))
		} else if s.project == nil {
			s.project = p
		} else {
			s.project = s.project.WithRoots(slices.Concat(s.project.Roots, p.Roots))
		}
	}
}

func (p *Proposal) unmatched(path, format string, args ...any) {
	p.Unmatched = append(p.Unmatched, p.relative(path)+": "+fmt.Sprintf(format, args...))
}

func (p *Proposal) relative(path string) string {
	rel, _ := filepath.Rel(p.Root, path)
	return filepath.ToSlash(rel)
}

func (p *Proposal) describe(d diag.Diagnostic) string {
	if line, _ := d.Range.Position(); filepath.Ext(d.Range.Path()) == ".go" {
		return fmt.Sprintf("%s:%d: %s", p.relative(d.Range.Path()), line, d.Message)
	}
	return d.Message
}

// addDefaults adds what a project lacks, if it has generated no CRD yet. A file that is there stays as it is, unless it is the
// role that kubebuilder's scaffold leaves for the generator to replace.
func (s *search) addDefaults() {
	has := func(generator marker.Generator) bool {
		return slices.ContainsFunc(s.Entries, func(e *Entry) bool { return e.Generator == string(generator) })
	}
	if has(marker.CRD) || s.hasOwnCRDs {
		return
	}
	if !has(marker.Object) {
		e := &Entry{Generator: string(marker.Object), IsNew: true, arguments: jsonval.Obj(), folders: slices.Concat(s.apis, s.copied)}
		if header := filepath.Join(s.Root, "hack", "boilerplate.go.txt"); slices.Contains(s.headers, header) {
			e.arguments.Set("headerFile", jsonval.Str(s.relative(header)))
		}
		s.Entries = append(s.Entries, e)
	}
	s.Entries = append(s.Entries, &Entry{Generator: string(marker.CRD), Out: "config/crd/bases", IsNew: true, folders: s.apis})
	if s.isScaffold {
		s.Entries = slices.DeleteFunc(s.Entries, func(e *Entry) bool { return e.Generator == string(marker.RBAC) && e.Problem != "" })
	}
	if len(s.roles.folders) > 0 && !has(marker.RBAC) {
		name := jsonval.Obj(jsonval.Member{Key: "roleName", Value: jsonval.Str("manager-role")})
		s.Entries = append(s.Entries, &Entry{Generator: string(marker.RBAC), Out: "config/rbac", IsNew: true, arguments: name, folders: s.roles.folders})
	}
	if len(s.webhooks.folders) > 0 && !has(marker.Webhook) {
		s.Entries = append(s.Entries, &Entry{Generator: string(marker.Webhook), Out: "config/webhook", IsNew: true, folders: s.webhooks.folders})
	}
}

// confirm runs each entry as generate would, and notes what it would change.
func (p *Proposal) confirm() {
	var problems diag.List
	for _, e := range p.Entries {
		e.Problem = ""
	}
	file := p.parse(p.YAML(), &problems)
	entries := plan.Entries(file, &problems)
	resolver := input.Resolver{Options: project.Options{Dir: p.Root, Config: file}}
	defer resolver.Close()
	w := &plan.Workspace{Inputs: &resolver, Kubernetes: project.ConfiguredKubernetes(file, &problems), Version: p.Version}
	parallel.Each(parallel.Indexes(entries), func(i int) {
		var own diag.List
		out := w.Generate(entries[i:i+1], new(false), &own)
		e, errors := p.Entries[i], diag.Errors(slices.Concat(problems.Sorted(), own.Sorted()))
		differences, err := output.Check(out.Files)
		e.Files = len(out.Files) - len(differences)
		switch {
		case e.IsNew:
			// Its errors are for generate to show.
		case len(errors) > 0:
			e.Problem = p.describe(errors[0])
		case err != nil:
			e.Problem = err.Error()
		case e.replaces != "":
			e.Problem = "it would rewrite the files of " + e.replaces + " with other text, though with the same Go API; see docs/guides/from-code-generator.md"
		case len(differences) > 0:
			e.Problem = p.describeAll(differences, len(out.Files))
		case len(out.Stale) > 0:
			e.Problem = "it would delete " + p.relative(out.Stale[0].Path) + ", which no type gives any more"
		case len(out.Files) == 0:
			e.Problem = "it gives no file"
		}
	})
}

// describeAll says how many files would change, and shows the first line that would.
func (p *Proposal) describeAll(differences []output.Difference, all int) string {
	d, counts := differences[0], fmt.Sprintf("%d of %s would change; ", len(differences), diag.Count(all, "file"))
	if d.Missing {
		return counts + p.relative(d.Path) + " would be new"
	}
	old, updated := strings.Split(string(d.Old), "\n"), strings.Split(string(d.Data), "\n")
	line := 0
	for line < min(len(old), len(updated))-1 && old[line] == updated[line] {
		line++
	}
	place, has, wants := fmt.Sprintf("%s:%d", p.relative(d.Path), line+1), strings.TrimSpace(old[line]), strings.TrimSpace(updated[line])
	if has == wants {
		return counts + place + " has other indentation or line ends"
	}
	return counts + fmt.Sprintf("%s has %.50q, where the generator writes %.50q", place, has, wants)
}

// chooseChecks names the shipped CRDs, if they are not simply the generated ones, and the samples.
func (s *search) chooseChecks() {
	var generated []string
	isPlain, seen := true, map[string]bool{}
	for _, e := range s.Entries {
		isPlain = isPlain && !e.isFixture()
		// A copy, as in a chart, has the packages of an earlier entry.
		if e.Generator != string(marker.CRD) || e.isFixture() || slices.ContainsFunc(e.folders, func(dir string) bool { return seen[dir] }) {
			continue
		}
		for _, dir := range e.folders {
			seen[dir] = true
		}
		shipped := e.Out
		if parent := filepath.Dir(filepath.Join(s.Root, e.Out)); slices.Contains(s.kustomizations, parent) && filepath.Base(e.Out) == "bases" {
			shipped = s.relative(parent)
		}
		generated, isPlain = append(generated, shipped), isPlain && shipped == e.Out && e.Problem == ""
	}
	if !isPlain {
		s.crds = generated
	}
	for _, dir := range s.samples {
		s.manifests = append(s.manifests, s.relative(dir))
	}
}
