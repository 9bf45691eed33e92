package companion

import (
	"path"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// An Expr is a Go expression for a variable, such as in.Spec or *in.Replicas.
type Expr string

// Address returns a pointer to the variable.
func (e Expr) Address() string {
	if pointer, ok := strings.CutPrefix(string(e), "*"); ok {
		return pointer
	}
	return "&" + string(e)
}

// Deref returns the variable that a pointer points to.
func (e Expr) Deref() Expr { return "*" + e }

// Field returns a field of a struct.
func (e Expr) Field(name string) Expr {
	return Expr(strings.TrimPrefix(string(e), "*")).operand() + "." + Expr(name)
}

// Index returns an element of a list or a map.
func (e Expr) Index(index string) Expr { return e.operand() + "[" + Expr(index) + "]" }

func (e Expr) operand() Expr {
	if strings.HasPrefix(string(e), "*") {
		return "(" + e + ")"
	}
	return e
}

// Local returns the name of a variable inside some nested loops.
func Local(name string, depth int) string {
	if depth == 0 {
		return name
	}
	return name + strconv.Itoa(depth+1)
}

// NameOf spells a type as the names of conversion functions do, such as Pointer_v1_Time.
func NameOf(t *model.Type) string {
	switch t = t.Unalias(); t.Kind {
	case model.Named:
		name := gowrite.PackageName(path.Base(t.Decl.Pkg.Path)) + "_" + t.Decl.Name
		for _, arg := range t.Args {
			name += "_" + NameOf(arg)
		}
		return name
	case model.Pointer:
		return "Pointer_" + NameOf(t.Elem)
	case model.Slice, model.Array:
		return "Slice_" + NameOf(t.Elem)
	case model.Map:
		return "Map_" + NameOf(t.Key) + "_To_" + NameOf(t.Elem)
	case model.Basic:
		return t.Name
	}
	return "Value"
}

// Names gives each function of a file a name that no other has.
type Names map[string]bool

// Claim returns a name, with a number after it if it is taken.
func (taken Names) Claim(base string) string {
	name := base
	for n := 2; taken[name]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

// A Search finds the types whose values can hold something of interest, at any depth.
type Search struct {
	// Inspect reports whether a type itself is of interest, and returns the types directly inside it that are to be searched.
	Inspect func(*model.Type) (isFound bool, inside []*model.Type)
	holds   map[string]bool
}

// Holds reports whether a type is of interest, or has such a type inside.
func (s *Search) Holds(root *model.Type) bool {
	if s.holds == nil {
		s.holds = map[string]bool{}
	}
	// Types can be recursive, so all new ones are listed first. Each find then spreads to the types that hold it.
	holders := map[string][]string{}
	var found []string
	var visit func(t *model.Type, depth int) string
	visit = func(t *model.Type, depth int) string {
		id := t.Identity()
		isFound, isKnown := s.holds[id]
		if !isKnown && depth < model.MaxDepth {
			s.holds[id] = false
			var inside []*model.Type
			isFound, inside = s.Inspect(t)
			for _, inner := range inside {
				innerID := visit(inner, depth+1)
				holders[innerID] = append(holders[innerID], id)
			}
		}
		if isFound {
			found = append(found, id)
		}
		return id
	}
	rootID := visit(root, 0)
	for i := 0; i < len(found); i++ {
		s.holds[found[i]] = true
		found = append(found, holders[found[i]]...)
		delete(holders, found[i])
	}
	return s.holds[rootID]
}
