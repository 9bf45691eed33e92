package deepcopy

import (
	"fmt"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// An uncopyable is a part of a type that cannot be copied.
type uncopyable struct {
	part        *model.Type
	cause, hint string
}

func (c *copier) findUncopyable(t *model.Type) *uncopyable { return c.search(t, map[string]bool{}) }

func (c *copier) search(t *model.Type, seen map[string]bool) *uncopyable {
	switch t.Kind {
	case model.Invalid:
		return &uncopyable{part: t}
	case model.Named:
		return c.searchNamed(t, seen)
	case model.Func:
		return &uncopyable{t, "is a function", ""}
	case model.Chan:
		return &uncopyable{t, "is a channel", ""}
	case model.Interface:
		return interfaceObstacle(t)
	case model.Struct:
		return c.searchFields(t, seen)
	case model.Map:
		if key := t.Key.Underlying(); key.Kind == model.Invalid {
			return &uncopyable{part: key}
		} else if key.Kind != model.Param && !c.isFlat(t.Key) {
			return &uncopyable{t, "has keys that may hold pointers", "use keys that hold none"}
		}
	}
	if t.Elem != nil && !c.isFlat(t) {
		return c.search(t.Elem, seen)
	}
	return nil
}

func (c *copier) searchNamed(t *model.Type, seen map[string]bool) *uncopyable {
	u := t.Underlying()
	if u.Kind == model.Basic || seen[t.ID()] {
		return nil
	}
	seen[t.ID()] = true
	// Methods are trusted, but those of a generic type were generated without knowing its arguments.
	if m := c.known.after(t); m.any() && (!m.generated || len(t.Unalias().Args) == 0) || c.isFlat(t) {
		return nil
	}
	if t.Is("unsafe", "Pointer") {
		return &uncopyable{t, "points to memory of unknown size", ""}
	}
	if u.Kind == model.Interface {
		return interfaceObstacle(t)
	}
	o := c.search(u, seen)
	if o != nil && o.part == u && u.Kind != model.Invalid {
		o.part = t
	}
	return o
}

func (c *copier) searchFields(t *model.Type, seen map[string]bool) *uncopyable {
	for _, f := range t.Fields {
		if f.Name == "_" {
			continue
		}
		if !c.reaches(f) && !c.isFlat(f.Type()) {
			return &uncopyable{t, fmt.Sprintf("has no %s, and its field %s is unexported", intoName, f.Name), ""}
		}
		if o := c.search(f.Type(), seen); o != nil {
			return o
		}
	}
	return nil
}

func (c *copier) reaches(f *model.Field) bool {
	return f.Name != "_" && (f.Exported() || f.Owner.Pkg.Path == c.pkg.Path)
}

func interfaceObstacle(t *model.Type) *uncopyable {
	u := t.Underlying()
	if name, _ := interfaceClone(t); name != "" || u.Name != "error" && len(u.Methods)+len(u.Embeds) == 0 {
		return nil
	}
	return &uncopyable{t, "is an interface without a copy method", "give the interface a method DeepCopy that returns it"}
}

// report puts an error at a field of owner, or at owner itself.
func (c *copier) report(o *uncopyable, at diag.Range, subject string, owner *model.Decl) {
	if o.part.Kind == model.Invalid && o.part.Problem != nil {
		c.diags.Add(*o.part.Problem)
		return
	}
	hint := o.hint
	if hint == "" {
		hint = "use another type"
	}
	c.diags.Add(diag.Errorf(at, "uncopyable", "%s cannot be deep-copied: %s %s", subject, o.part, o.cause).
		WithHint("%s, write %s.%s by hand, or mark %[2]s +kubebuilder:object:generate=false", hint, owner.Name, intoName))
}

// noteCall warns of a call of a method that only another run will write.
func (c *copier) noteCall(t *model.Type) {
	d := t.Deref().Decl
	if d == nil || d.Pkg.Root || !d.Pkg.Own || c.awaited[d.Pkg] || c.known.declared(d, everything).any() {
		return
	}
	c.awaited[d.Pkg] = true
	c.diags.Add(diag.Warnf(c.at, "missingcopy", "the copy of this needs %s.%s.%s, which has not been generated yet", d.Pkg.Name, d.Name, intoName).
		WithHint("add paths=%s", d.Pkg.Path))
}
