package markerscope

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project/config"
)

const suggestFix = "SuggestFix"

type options struct {
	Policy    string        `json:"policy" enum:"SuggestFix,Warn" help:"Whether findings come with a fix."`
	Generator string        `json:"generator" enum:"crdwright,controller-gen" help:"With controller-gen, also reports what that rejects. The default is the generator key of crdwright.yaml."`
	Exclude   []config.Text `json:"excludeMarkers" help:"Markers that are not checked."`
	Overrides []entry       `json:"overrideMarkers" help:"Built-in markers with another scope or other kinds."`
	Custom    []entry       `json:"customMarkers" help:"Markers of other tools."`

	// declared holds the overrides and the custom markers.
	declared []*marker.Def
}

type entry struct {
	config.Position
	Name  config.Text `json:"name" required:"true" help:"The marker, without its arguments."`
	Scope []string    `json:"scope" enum:"package,type,field,constant" help:"Where it may be written."`
	Kinds []string    `json:"kinds" enum:"string,integer,float,boolean,list,map,struct" help:"The JSON kinds that it applies to."`
}

func (o *options) Validate(diags *diag.List) {
	for _, e := range o.Overrides {
		builtin := marker.Builtin.Lookup(bare(e.Name))
		if builtin == nil {
			diags.Add(diag.Errorf(e.Name.At, "config", "%s is not a built-in marker", e.Name.Value).WithHint("correct its name, or list it under customMarkers"))
			continue
		}
		o.declared = append(o.declared, e.over(marker.Def{Scope: builtin.AllScopes(), Applies: builtin.Applies}))
	}
	for _, e := range o.Custom {
		if marker.Builtin.Lookup(bare(e.Name)) != nil {
			diags.Add(diag.Errorf(e.Name.At, "config", "%s is a built-in marker", e.Name.Value).WithHint("list it under overrideMarkers"))
		} else if len(e.Scope) == 0 {
			diags.Add(diag.Errorf(e.At, "config", "the custom marker %s has no scope", e.Name.Value).WithHint("add one, as in scope: [field, type]"))
		}
		o.declared = append(o.declared, e.over(marker.Def{}))
	}
	// Of "a" and "a:b", the longer name must win.
	slices.SortStableFunc(o.declared, func(a, b *marker.Def) int { return len(b.Name) - len(a.Name) })
}

// over returns d with what the entry states.
func (e entry) over(d marker.Def) *marker.Def {
	d.Name = bare(e.Name)
	if len(e.Scope) > 0 {
		d.Scope = setOf[marker.Scope](e.Scope)
	}
	if len(e.Kinds) > 0 {
		d.Applies = setOf[marker.Kinds](e.Kinds)
	}
	return &d
}

func setOf[Set interface {
	~uint8
	Names() []string
}](names []string) (set Set) {
	for i, name := range (^set).Names() {
		if slices.Contains(names, name) {
			set |= 1 << i
		}
	}
	return set
}

func bare(name config.Text) string { return strings.TrimPrefix(name.Value, "+") }

// isNamed reports whether a marker has a name. That of an unknown marker may run on into its first argument.
func isNamed(m *marker.Marker, name string) bool {
	rest, ok := strings.CutPrefix(m.Name, name)
	return ok && (rest == "" || m.Def == nil && strings.ContainsRune(":( ", rune(rest[0])))
}

func (o *options) excludes(m *marker.Marker) bool {
	return slices.ContainsFunc(o.Exclude, func(name config.Text) bool { return isNamed(m, bare(name)) })
}

// entryFor returns the user's own entry for a marker, or nil.
func (o *options) entryFor(m *marker.Marker) *marker.Def {
	if i := slices.IndexFunc(o.declared, func(d *marker.Def) bool { return isNamed(m, d.Name) }); i >= 0 {
		return o.declared[i]
	}
	return nil
}
