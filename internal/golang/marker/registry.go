package marker

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
)

// A Registry is a fixed set of definitions.
type Registry struct {
	defs   []*Def
	byName map[string]*Def
	// read holds the names of those that a generator reads, and readWithArgs of those that also have arguments.
	read, readWithArgs []string
	// nearest remembers the results of near, since another tool's marker may be on every field.
	nearest sync.Map
}

// NewRegistry returns a registry of defs. A later definition replaces an earlier one of its name.
func NewRegistry(defs ...*Def) *Registry {
	r := &Registry{byName: make(map[string]*Def, len(defs))}
	for _, d := range defs {
		r.byName[d.Name] = d
	}
	r.defs = slices.DeleteFunc(slices.Clone(defs), func(d *Def) bool { return r.byName[d.Name] != d })
	for _, d := range r.defs {
		if d.Generator != "" {
			r.read = append(r.read, d.Name)
			if len(d.Args) > 0 {
				r.readWithArgs = append(r.readWithArgs, d.Name)
			}
		}
	}
	return r
}

// Builtin holds every marker that crdwright knows in Go source.
var Builtin = NewRegistry(slices.Concat(
	packageDefs, kindDefs, fieldDefs, validationDefs, itemDefs(validationDefs), topologyDefs, tagDefs, gateDefs,
	objectDefs, rbacDefs, webhookDefs, applyConfigDefs, clientDefs, schemeDefs,
)...)

// Defs returns the definitions in the order of their registration.
func (r *Registry) Defs() []*Def { return r.defs }

// Lookup returns the definition with a name, or nil.
func (r *Registry) Lookup(name string) *Def { return r.byName[name] }

// foreignPrefixes are the markers of other tools that look like ours.
var foreignPrefixes = []string{
	"kubebuilder:scaffold:", "kubebuilder:docs-gen:", "kubebuilder:informers:", "kubebuilder:controller",
	"k8s:", "kcc:", "protobuf", "genclient", "groupGoName",
}

// Misspelt reports whether an unknown marker was meant for crdwright, and
// returns the definition nearest to it, if one is near.
func (r *Registry) Misspelt(m *Marker) (meant bool, nearest *Def) {
	name := strings.TrimRight(strings.TrimSpace(m.Name), ":.")
	if m.Def != nil || name == "" {
		return false, nil
	}
	foreign := slices.ContainsFunc(foreignPrefixes, func(p string) bool { return strings.HasPrefix(name, p) })
	ours := !foreign && (strings.HasPrefix(name, "kubebuilder:") || strings.HasPrefix(name, "crdwright:"))
	limit := min(len(name)/6, 2)
	if foreign {
		limit = min(limit, 1)
	}
	nearest = r.near(name, limit)
	if nearest != nil || !ours {
		return nearest != nil, nearest
	}
	word := lastWord(name)
	return true, cmp.Or(r.sameLastWord(name), r.longerLastWord(word), r.near(name, min(len(word)/3+1, 4)))
}

func lastWord(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// longerLastWord finds the definition whose last word ends with word, as ExactlyOneOf does with OneOf.
func (r *Registry) longerLastWord(word string) *Def {
	// A shorter word ends too many names by chance.
	if len(word) < 5 {
		return nil
	}
	// Of the three markers that end so, this one says what "one of" does.
	for _, d := range append([]*Def{r.byName[ExactlyOneOf.Name]}, r.defs...) {
		if d != nil && d.Generator != "" && d.Each == nil && strings.HasSuffix(strings.ToLower(lastWord(d.Name)), strings.ToLower(word)) {
			return d
		}
	}
	return nil
}

// near finds a definition within limit edits of name, or of name without a first argument's name.
func (r *Registry) near(name string, limit int) *Def {
	key := nearKey{name, limit}
	if known, ok := r.nearest.Load(key); ok {
		return known.(*Def)
	}
	best, edits := diag.Nearest(name, r.read, limit)
	if i := strings.LastIndexByte(name, ':'); i > 0 {
		if other, fewer := diag.Nearest(name[:i], r.readWithArgs, limit); fewer < edits {
			best = other
		}
	}
	r.nearest.Store(key, r.byName[best])
	return r.byName[best]
}

type nearKey struct {
	name  string
	limit int
}

// sameLastWord finds the definition that a name with a wrong prefix stands
// for, as "kubebuilder:validation:default" does for "kubebuilder:default".
func (r *Registry) sameLastWord(name string) *Def {
	words := strings.Split(name, ":")
	for _, word := range slices.Backward(words[1:]) {
		var best *Def
		for _, d := range r.defs {
			if d.Generator != "" && d.Each == nil && strings.EqualFold(lastWord(d.Name), word) && (best == nil || best.Prefer != "") {
				best = d
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}
