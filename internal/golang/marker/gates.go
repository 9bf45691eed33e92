package marker

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
)

const catGates = "Feature gates"

// The markers of feature gates.
var (
	Gate = crd(catGates, Def{
		Name: "crdwright:gate", Scope: OnPackage | OnType | OnField | OnConst, Value: &Arg{Type: StringsArg}, Repeats: true, Check: checkGateNames,
		Help: "The version, kind, field or enum value exists only while these gates are on. On any other type, that holds for each field of the type.",
	})
	IfEnabled  = conditionTag("k8s:ifEnabled", "on")
	IfDisabled = conditionTag("k8s:ifDisabled", "off")
	Paragraph  = crd(catGates, Def{
		Name: "crdwright:paragraph", Scope: OnType | OnField, Repeats: true,
		Help: "Inside k8s:ifEnabled or k8s:ifDisabled, it stands for the lines of the description from there to the next blank one.",
	})

	gateDefs = []*Def{Gate, IfEnabled, IfDisabled, Paragraph}
)

func conditionTag(name, state string) *Def {
	return &Def{
		Name: name, Scope: OnPackage | OnType | OnField | OnConst, Value: &Arg{Type: TagArg}, Repeats: true, Category: catGates,
		Tag: &Tag{Scope: anywhere | OnConst}, Check: checkGateNames,
		Help: "Holds a marker that applies while a feature gate is " + state + ", as in +" + name + "(Retries)=+optional.",
	}
}

var gateName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\d][\pL\d_.-]*$`) })

// IsGateName reports whether a text can be the name of a gate or of a variant.
func IsGateName(text string) bool { return gateName().MatchString(text) }

func checkGateNames(m *Marker) error {
	if names := m.Gates(); len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !IsGateName(name) }) {
		return errors.New("it needs the name of a gate, as in +crdwright:gate=Retries or +k8s:ifEnabled(Retries)=+optional")
	}
	return nil
}

// IsCondition reports whether the marker is k8s:ifEnabled or k8s:ifDisabled.
func (m *Marker) IsCondition() bool {
	return m.Def != nil && m.Def.Category == catGates && m.Def.Tag != nil
}

// Gates returns the gates that a condition or crdwright:gate names.
func (m *Marker) Gates() []string {
	if m.IsCondition() {
		return []string{strings.Trim(m.Params, `" `)}
	}
	return m.Value.Strings()
}

// Unconditional returns the marker inside any conditions.
func (m *Marker) Unconditional() *Marker {
	for m.IsCondition() && m.Inner != nil {
		m = m.Inner
	}
	return m
}

// Outermost returns the marker as it is written, which may be a wrapper around m.
func (m *Marker) Outermost() *Marker {
	for m.Outer != nil {
		m = m.Outer
	}
	return m
}

// Place sets the placement of a marker, and of those inside it.
func (m *Marker) Place(p Placement) {
	for ; m != nil; m = m.Inner {
		m.Placement = p
	}
}

// Gates says which feature gates are on. In its zero value, none is.
type Gates struct {
	On []string
	// All turns every gate on, so that nothing is left out.
	All bool
	// Declared lists the gates that exist. If it is empty, any name is allowed.
	Declared []string
	// SkipsTags leaves a condition around a +k8s: tag alone, as controller-gen does, unless its gate is on or declared.
	SkipsTags bool
}

// IsOn reports whether a gate is on.
func (g Gates) IsOn(gate string) bool { return g.All || slices.Contains(g.On, gate) }

// Holds reports whether a marker's conditions, if it has any, are all met.
func (g Gates) Holds(m *Marker) bool {
	for ; m.IsCondition() && m.Inner != nil; m = m.Inner {
		if g.IsOn(m.Gates()[0]) != (m.Def == IfEnabled) {
			return false
		}
	}
	return true
}

// Resolve puts the marker inside each condition that is met in the place of that condition. The others stay, and have no effect.
// isOwn is false in a dependency, where the conditions around +k8s: tags are about the gates of Kubernetes itself.
func (g Gates) Resolve(set Set, isOwn bool) Set {
	resolved, isCopy := set, false
	for i, m := range set {
		if m.Inner == nil {
			continue
		}
		if inner := g.resolve(m, isOwn); inner != m {
			if !isCopy {
				resolved, isCopy = slices.Clone(set), true
			}
			resolved[i] = inner
		}
	}
	return resolved
}

func (g Gates) resolve(m *Marker, isOwn bool) *Marker {
	switch {
	case m.Inner == nil:
		return m
	case m.IsCondition():
		if !g.Reads(m, isOwn) || g.IsOn(m.Gates()[0]) != (m.Def == IfEnabled) || !canDependOnGate(m.Unconditional()) {
			return m
		}
		return g.resolve(m.Inner, isOwn)
	}
	// A condition may stand inside another wrapper, such as k8s:beta.
	if inner := g.resolve(m.Inner, isOwn); inner != m.Inner {
		m = new(*m)
		m.Inner = inner
	}
	return m
}

// Reads reports whether a condition is about one of the project's gates.
func (g Gates) Reads(condition *Marker, isOwn bool) bool {
	gate, held := condition.Gates()[0], condition.Unconditional()
	return isOwn && !g.SkipsTags || !strings.HasPrefix(held.Name, "k8s:") || slices.Contains(g.Declared, gate) || slices.Contains(g.On, gate)
}

// canDependOnGate reports false for the markers that shape Go code, which is the same for all variants.
func canDependOnGate(m *Marker) bool {
	return m.Def == nil || slices.Contains([]Generator{"", CRD, RBAC, Webhook}, m.Def.Generator) && m.Def != GroupName && m.Def != VersionName && m.Def != Skip
}

// Needed returns the gates without which the declaration of some markers is left out.
func (s Set) Needed() (gates []string) {
	for m := range s.All(Gate) {
		gates = append(gates, m.Gates()...)
	}
	return gates
}

// AllOn reports whether all of some gates are on.
func (g Gates) AllOn(gates []string) bool {
	return !slices.ContainsFunc(gates, func(gate string) bool { return !g.IsOn(gate) })
}

// Check reports the gates in the user's own markers that are not declared, and the conditions that are wrong whatever gates are on.
func (g Gates) Check(set Set) (ds []diag.Diagnostic) {
	for _, written := range set {
		for m := written; m != nil; m = m.Inner {
			if m.Def == Gate && m.Err == nil {
				ds = append(ds, g.checkDeclared(m)...)
			} else if m.IsCondition() && g.Reads(m, true) {
				ds = append(ds, g.checkCondition(m)...)
			}
		}
	}
	return ds
}

func (g Gates) checkCondition(m *Marker) []diag.Diagnostic {
	held := m.Unconditional()
	switch {
	case held.Err != nil && held != m:
		return []diag.Diagnostic{held.Malformed()}
	case m.Err != nil:
		return []diag.Diagnostic{m.Malformed().WithHint("its form is +%s(GATE)=+MARKER", m.Name)}
	case !canDependOnGate(held):
		return []diag.Diagnostic{diag.Errorf(m.At, "markervalue", "+%s cannot depend on a gate, since Go code is the same for all variants", held.Name).
			WithHint("write it without +%s; to leave a version or a kind out, use +%s", m.Name, Gate.Name)}
	}
	if d, isMisspelt := Builtin.Unknown(held); isMisspelt {
		return append(g.checkDeclared(m), d)
	}
	return g.checkDeclared(m)
}

func (g Gates) checkDeclared(m *Marker) (ds []diag.Diagnostic) {
	for _, gate := range m.Gates() {
		if len(g.Declared) > 0 && !slices.Contains(g.Declared, gate) {
			ds = append(ds, UndeclaredGate(m.At, "markervalue", gate, g.Declared))
		}
	}
	return ds
}

// UndeclaredGate returns the error, under a name, for a gate that the configuration does not list.
func UndeclaredGate(at diag.Range, name, gate string, declared []string) diag.Diagnostic {
	return diag.Errorf(at, name, "the gate %s is not declared", gate).
		WithHint("add it to gates in crdwright.yaml, which has %s", strings.Join(declared, ", ")).OrNearest(gate, declared)
}
