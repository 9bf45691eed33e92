// Package accept drops the findings that a user has accepted: by an entry of crdwright.yaml, or by a nolint comment.
package accept

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/golang/outline"
	"github.com/crdwright/crdwright/internal/project/config"
)

// NameUnused names the warning about an entry that matches nothing.
const NameUnused = "unusedaccept"

// A List is the entries of one configuration, for one run. It remembers which have matched, and is safe for concurrent use.
type List struct {
	entries []config.Accept
	used    []bool
	// base is the folder of the configuration, and dir the working one, at which the paths of manifests start.
	base, dir string
	files     *outline.Files
	mu        sync.Mutex
}

// New returns the list of a configuration.
func New(file *config.File, dir string) *List {
	return &List{entries: file.Accept, used: make([]bool, len(file.Accept)), base: file.Dir(), dir: dir, files: &outline.Files{}}
}

// Check reports the entries that have no reason, or a name that is neither in diag's table nor among the linter's rules.
func Check(file *config.File, rules []string) (ds []diag.Diagnostic) {
	known := append(diag.Acceptable().List(), rules...)
	for _, e := range file.Accept {
		if e.Name.At.IsValid() && !slices.Contains(known, e.Name.Value) {
			d := diag.Errorf(e.Name.At, "config", "no finding is named %q", e.Name.Value).
				WithHint("use the name that the finding shows, as in crdsize").OrNearest(e.Name.Value, known)
			if _, isFailure := diag.Describe(e.Name.Value); isFailure {
				d = diag.Errorf(e.Name.At, "config", "%s keeps a command from running, and cannot be accepted", e.Name.Value).WithHint("correct its cause")
			}
			ds = append(ds, d)
		}
		if _, ok := schema.ParsePath(strings.TrimSuffix(e.Path, ".")); !ok && strings.Trim(e.Path, ".") != "" {
			ds = append(ds, diag.Errorf(e.At, "config", "cannot read the path %q", e.Path).WithHint("write it as findings show it, as in spec.ports.name"))
		}
		if e.Reason.At.IsValid() && strings.TrimSpace(e.Reason.Value) == "" {
			ds = append(ds, diag.Errorf(e.Reason.At, "config", "the reason is empty").WithHint("say why this is accepted, for the next reader"))
		}
	}
	return ds
}

// Accepts reports whether an entry, or a nolint comment that names it or crdwright, accepts a finding.
func (l *List) Accepts(d diag.Diagnostic) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	accepted := false
	for i, e := range l.entries {
		if l.matches(e, d) {
			l.used[i], accepted = true, true
		}
	}
	// Finding the comments parses the file again.
	mayBeNamed := outline.IsGo(d.Range) && l.files.HasNolintFor(d.Range.Source, d.Name, "crdwright")
	return accepted || mayBeNamed && slices.ContainsFunc(l.files.Nolints(d.Range), func(n outline.Nolint) bool {
		return slices.Contains(n.Names, d.Name) || slices.Contains(n.Names, "crdwright")
	})
}

// Warnings returns the diagnostics less the accepted warnings.
func (l *List) Warnings(ds []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(ds), func(d diag.Diagnostic) bool { return l.Accepts(d) && d.Severity == diag.Warning })
}

func (l *List) matches(e config.Accept, d diag.Diagnostic) bool {
	if e.Name.Value != d.Name || e.File != "" && (!d.Range.IsValid() || !locate.IsWithin(locate.Abs(l.dir, d.Range.Path()), locate.Abs(l.base, e.File))) {
		return false
	}
	typ, field, _ := strings.Cut(l.files.Subject(d.Range), ".")
	// A finding at the kind's own type is about that kind.
	about := d.About
	if about.Kind == "" {
		about.Kind = typ
	}
	for _, c := range [][2]string{{e.Type, typ}, {e.Field, field}, {e.Group, about.Group}, {e.Kind, about.Kind}, {e.Version, about.Version}} {
		if c[0] != "" && c[0] != c[1] {
			return false
		}
	}
	// An entry need not spell out the steps into lists and maps.
	wanted, _ := schema.ParsePath(strings.TrimSuffix(e.Path, "."))
	found, _ := schema.ParsePath(about.Path)
	return len(wanted.Keys()) <= len(found.Keys()) && slices.Equal(wanted.Keys(), found.Keys()[:len(wanted.Keys())])
}

// A Scope is what a run has checked. One configuration serves many commands, so an entry outside it is not reported.
type Scope struct {
	// Names are those of the findings that the run looked for.
	Names []string
	// Roots are its Go packages, if it has any.
	Roots []*model.Package
	// Whole reports whether it saw all of the API. Nil means that it did.
	Whole func() bool
}

// Unmatched returns a warning for each entry within a scope that has accepted nothing.
func (l *List) Unmatched(s Scope) (ds []diag.Diagnostic) {
	for i, e := range l.entries {
		if !l.used[i] && !e.Optional && slices.Contains(s.Names, e.Name.Value) && (l.covers(s.Roots, e) || s.Whole == nil || s.Whole()) {
			ds = append(ds, diag.Warnf(e.Name.At, NameUnused, "this entry accepts no finding named %s", e.Name.Value).
				WithHint("remove it, or set optional: true if it is for another command"))
		}
	}
	return ds
}

// covers reports whether an entry's file lies in the packages, or nowhere. A type of the same name may lie in any other.
func (l *List) covers(roots []*model.Package, e config.Accept) bool {
	if e.File == "" {
		return false
	}
	path := locate.Abs(l.base, e.File)
	if _, err := os.Stat(path); err != nil {
		return true
	}
	return slices.ContainsFunc(roots, func(p *model.Package) bool {
		return p.Dir == path || p.Dir == filepath.Dir(path) && filepath.Ext(path) == ".go"
	})
}
