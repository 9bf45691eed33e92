package derive

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

const (
	nameScope   = "markerscope"
	nameIgnored = "ignoredmarker"
	nameBounds  = "bounds"
	nameValue   = "markervalue"
)

// checkPlacement reports a declaration's markers that are unknown, malformed or without effect.
func (b *Builder) checkPlacement(d *draft, s declaration, decl *model.Decl) {
	if !s.pkg.Own {
		for _, m := range s.markers {
			if m.Err != nil && m.Def.Generator == marker.CRD && m.Def.Scope&s.scope != 0 && m.Placement <= marker.Above {
				b.reportAt(d, s, m.Malformed())
			}
		}
		s.markers = slices.DeleteFunc(slices.Clone(s.markers), func(m *marker.Marker) bool { return !b.isAdded(m) })
	}
	if b.dialect.appliesTags() {
		s.markers = slices.DeleteFunc(slices.Clone(s.markers), func(m *marker.Marker) bool { return onlyValidationGenReads(m, s.scope) })
	}
	for _, problem := range marker.Builtin.Check(s.markers, s.scope, marker.CRD) {
		if i := slices.IndexFunc(s.markers, func(m *marker.Marker) bool { return m.At == problem.Range }); i >= 0 {
			problem.Hint = cmp.Or(b.hintForType(markedNode{draft: d, subject: s.name}, s, s.markers[i]), problem.Hint)
		}
		b.report(problem)
	}
	for _, m := range s.markers {
		if m.IsEffective() && m.Def.Scope&s.scope != 0 {
			b.report(checkIgnored(d, s, m, decl)...)
		}
	}
}

// hintForType returns better advice on a faulty marker than can be given without its type, or "".
func (b *Builder) hintForType(t markedNode, s declaration, m *marker.Marker) string {
	switch {
	case m.LacksPlus:
		if meant := marker.Builtin.Parse(m.Text, m.At); meant.Def != nil && meant.Def.Keyword != "" && !meant.Def.Fits(t.kinds()) {
			return b.instead(t, s, meant, meant.Def)
		}
	case m.Err != nil && m.Def.Each == nil:
		return unitHint(t, s, m)
	}
	return ""
}

// checkIgnored warns about a marker that looks as if it reached the CRD, and
// does not. Applying it could refuse or change objects that work today.
func checkIgnored(d *draft, s declaration, m *marker.Marker, decl *model.Decl) []diag.Diagnostic {
	warning := func() diag.Diagnostic { return diag.Warnf(m.At, nameIgnored, "+%s does not reach the CRD", m.Text) }
	switch twin := m.Def.Twin; {
	case m.Ref != "" && !s.markers.Has(marker.Default):
		return one(warning().WithHint("write the value itself: +default=%s", constantJSON(s.pkg, m.Ref)))
	case m.Def == marker.JSONDefault && !s.markers.Has(marker.Default):
		return checkDefault(m)
	case m.Def.Tag != nil && m.Inner != nil && !s.markers.Has(marker.ForEachValue, marker.ForEachKey):
		return checkWrapped(warning(), d, m)
	case twin == nil || s.markers.Has(twin):
	case twin == marker.TagEnum:
		if !s.markers.Has(marker.Enum) && d.enum() == nil && len(decl.Constants()) > 0 {
			d.note(finding{
				Diagnostic:  warning().WithHint("to admit only the constants of %s, write +%s", s.name, twin.Name),
				hasPosition: true, suppressedBy: marker.Enum,
			})
		}
	case d.inherits(twin.Keyword):
	case twin.Fits(d.kinds()):
		return one(warning().WithHint("to have the API server enforce it, add +%s=%s", twin.Name, m.Value))
	}
	return nil
}

// checkWrapped completes the warning about a tag for elements, which --compat passes over.
func checkWrapped(warning diag.Diagnostic, d *draft, m *marker.Marker) []diag.Diagnostic {
	wrapper := map[marker.Reach]*marker.Def{marker.EachValue: marker.ForEachValue, marker.EachKey: marker.ForEachKey}[m.Def.Tag.Reach]
	if wrapper == nil || !wrapper.Fits(d.kinds()) || m.Inner.Def == nil || m.Inner.Def.Twin == nil {
		return nil
	}
	if items := d.itemDraft(); items != nil && items.states(m.Inner.Def.Twin.Keyword) {
		return nil
	}
	return one(warning.WithHint("to have the API server enforce it, add +%s=+%s=%s", wrapper.Name, m.Inner.Def.Twin.Name, m.Inner.Value))
}

// inherits reports whether a marker on a type below the layer sets a keyword.
func (d *draft) inherits(keyword string) bool {
	for layer := d.base; layer != nil; layer = layer.base {
		if _, marked := layer.origin.Marked(keyword); marked {
			return true
		}
	}
	return false
}

func one(d diag.Diagnostic) []diag.Diagnostic { return []diag.Diagnostic{d} }

// constantJSON returns the value of a package's constant as JSON, or a placeholder.
func constantJSON(pkg *model.Package, ref string) string {
	if value, ok := pkg.Constant(ref); ok {
		return value.String()
	}
	return "<JSON>"
}

// fits reports whether to apply a marker, and says so if the target's JSON kind is
// wrong for it. That is an error unless controller-gen lets it pass, and applies it.
func (b *Builder) fits(t markedNode, s declaration, m *marker.Marker, def *marker.Def) bool {
	kinds := t.kinds()
	// An enum of whole lists or objects is odd, but works.
	if def.Fits(kinds) || def == marker.Enum && len(m.Value.Items) > 0 && m.Value.Items[0].Kind >= jsonval.Array {
		return true
	}
	d := diag.Errorf(m.At, nameScope, "%s", marker.Mismatch(m.Def.Short(), def.Applies, t.subject, kinds)).
		WithHint("%s", b.instead(t, s, m, def))
	tolerated := controllerGenAccepts(def, t.seen)
	if tolerated {
		d.Severity = diag.Warning
	}
	b.reportAt(t.draft, s, d)
	return tolerated
}

// instead names the marker that was probably meant.
func (b *Builder) instead(t markedNode, s declaration, m *marker.Marker, def *marker.Def) string {
	if hint := unitHint(t, s, m); hint != "" {
		return hint
	}
	_, value, _ := strings.Cut(m.Text, "=")
	if value != "" {
		value = "=" + value
	}
	forItems := marker.Builtin.ForItems
	if m.Def.Each != nil && def == m.Def && def.Each.Fits(t.kinds()) && def.Each.Value != nil {
		return "use +" + def.Each.Name + value
	}
	var choices []string
	if sibling := def.Sibling(t.kinds()); sibling != nil && def.Each == nil {
		if m.Def.Each != nil {
			sibling = forItems(sibling)
		}
		choices = append(choices, "use +"+sibling.Name+value)
	}
	if items := t.itemDraft(); items != nil && m.Def.Each == nil && forItems(def) != nil && def.Fits(items.kinds()) {
		choices = append(choices, "to constrain each item, use +"+forItems(def).Name+value)
	}
	if values := t.find(func(l *draft) bool { return l.values != nil }).values; values != nil && forItems(def) != nil && def.Fits(values.kinds()) {
		choices = append(choices, "to constrain each value, use +"+marker.ForEachValue.Name+"=+"+def.Name+value)
	}
	if len(choices) == 0 {
		return "remove it; if a marshaler writes another JSON kind, state that with +kubebuilder:validation:Type="
	}
	return strings.Join(choices, "\nor, ")
}

// checkValue checks the arguments of a marker that is about to be applied.
func checkValue(t markedNode, s declaration, m *marker.Marker, def *marker.Def, decl *model.Decl) []diag.Diagnostic {
	switch {
	case def == marker.Type:
		return checkType(t, s, m)
	case def == marker.Enum:
		return checkEnum(t, m)
	case def.Applies == marker.Numeric && m.Value.Kind == jsonval.Number:
		return checkBound(t, s, m, def)
	case def.Keyword == marker.ListMapKey.Keyword && t.find(func(l *draft) bool { return l.ListType != "" }).ListType != "map":
		return one(diag.Errorf(m.At, nameValue, "%s needs a list of type map", def.Name).WithHint("add +listType=map"))
	case isFieldGroup(def):
		return checkGroup(t, m, decl)
	}
	return nil
}

func checkType(t markedNode, s declaration, m *marker.Marker) []diag.Diagnostic {
	stated, actual := marker.KindsOf(m.Value.Text), t.kinds()
	if s.custom || m.Def.Each != nil || stated&actual != 0 || stated == marker.Integer && actual == marker.Float {
		return nil
	}
	d := diag.Warnf(m.At, nameValue, "the marker makes %s %s, but Go writes and reads %s", t.subject, stated.WithArticle(), actual.WithArticle()).
		WithHint("remove the marker, change the Go type, or give the type MarshalJSON and UnmarshalJSON")
	if t.base != nil {
		d.Severity = diag.Error
	}
	return one(d)
}

func checkEnum(t markedNode, m *marker.Marker) []diag.Diagnostic {
	values := m.Value.Items
	inherited := t.base.enum()
	among := func(all []jsonval.Value) func(jsonval.Value) bool {
		return func(v jsonval.Value) bool { return !slices.ContainsFunc(all, v.Equal) }
	}
	if i := slices.IndexFunc(values, among(inherited)); inherited != nil && i >= 0 {
		owner := cmp.Or(t.base.find(func(l *draft) bool { return len(l.Enum) > 0 }).origin.Name, "its type")
		return one(diag.Warnf(m.At, nameIgnored, "%s is rejected for %s: the Enum of %s, %s, replaces this one", values[i], t.subject, owner, jsonval.List(inherited...)).
			WithHint("add the value to the Enum of %s, or remove it here", owner))
	}
	if slices.ContainsFunc(inherited, among(values)) {
		rule := strings.ReplaceAll(m.Value.String(), `"`, `'`)
		return one(diag.Warnf(m.At, nameIgnored, "this Enum has no effect: the type of %s has its own, %s, which replaces it", t.subject, jsonval.List(inherited...)).
			WithHint("to narrow it, replace it with +kubebuilder:validation:XValidation:rule=\"self in %s\", or use a type of its own", rule))
	}
	kindsOf := map[jsonval.Kind]marker.Kinds{jsonval.String: marker.String, jsonval.Number: marker.Numeric, jsonval.Bool: marker.Boolean}
	for _, v := range values {
		if kinds := kindsOf[v.Kind]; kinds != 0 && kinds&t.kinds() == 0 && marker.Enum.Fits(t.kinds()) {
			return one(diag.Warnf(m.At, nameValue, "the value %s can never match, because %s is %s", v, t.subject, t.kinds().WithArticle()).
				WithHint("put strings that look like numbers or booleans in double quotes, and nothing else"))
		}
	}
	return nil
}

func checkBound(t markedNode, s declaration, m *marker.Marker, def *marker.Def) []diag.Diagnostic {
	v := m.Value.Float64()
	isInteger := t.schemaType() == schema.Integer
	switch {
	case isInteger && v != math.Trunc(v):
		return one(diag.Errorf(m.At, nameValue, "%s is an integer, but %s is not", t.subject, m.Value).WithHint("round it"))
	case isInteger && !fitsInt64(v):
		return one(diag.Warnf(m.At, nameBounds, "bounds travel as float64, and this one overflows in the API server, which then rejects ordinary values").
			WithHint("remove it: the server admits no integer beyond 64 bits"))
	case t.leaf != nil && t.leaf.quoted && (!isInteger || def == marker.MultipleOf):
		return one(diag.Warnf(m.At, nameIgnored, "%s has no effect, because the option \",string\" makes %s a string", def.Short(), t.subject).
			WithHint("check it with a CEL rule, or remove the option"))
	}
	return checkConversion(t, s, m, def)
}

// checkRange warns about a merged draft that no value can satisfy.
func (b *Builder) checkRange(d *draft) {
	if len(d.origin.Marks) == 0 {
		return
	}
	all := append([]*draft{d}, d.parts...)
	for _, r := range []struct {
		least, most *marker.Def
		of          func(*draft) (least, most *float64)
	}{
		{marker.Minimum, marker.Maximum, func(l *draft) (_, _ *float64) { return l.Minimum, l.Maximum }},
		{marker.MinLength, marker.MaxLength, func(l *draft) (_, _ *float64) { return asFloat(l.MinLength), asFloat(l.MaxLength) }},
		{marker.MinItems, marker.MaxItems, func(l *draft) (_, _ *float64) { return asFloat(l.MinItems), asFloat(l.MaxItems) }},
		{marker.MinProperties, marker.MaxProperties, func(l *draft) (_, _ *float64) { return asFloat(l.MinProperties), asFloat(l.MaxProperties) }},
	} {
		low, high, exclusive := 0.0, math.Inf(1), false
		if r.least == marker.Minimum {
			low, high = d.leaf.span(d.Type)
			exclusive = d.ExclusiveMinimum && d.Minimum != nil || d.ExclusiveMaximum && d.Maximum != nil
		}
		for _, layer := range all {
			least, most := r.of(layer)
			low, high = *tighter(&low, least, math.Max), *tighter(&high, most, math.Min)
		}
		at, marked := d.origin.Marked(r.least.Keyword)
		if !marked {
			at, marked = d.origin.Marked(r.most.Keyword)
		}
		if marked && (low > high || low == high && exclusive) {
			b.report(diag.Warnf(at, nameBounds, "no value can pass: the %s is %s and the %s is %s", r.least.Keyword, jsonval.Float(low), r.most.Keyword, jsonval.Float(high)).
				WithHint("correct %s or %s, here or on the type", r.least.Short(), r.most.Short()))
		}
	}
	b.checkExclusive(d, marker.ExclusiveMinimum, marker.Minimum, d.ExclusiveMinimum && d.Minimum == nil)
	b.checkExclusive(d, marker.ExclusiveMaximum, marker.Maximum, d.ExclusiveMaximum && d.Maximum == nil)
}

func (b *Builder) checkExclusive(d *draft, flag, bound *marker.Def, dangling bool) {
	if at, marked := d.origin.Marked(flag.Keyword); marked && dangling {
		b.report(diag.Warnf(at, nameIgnored, "%s has no effect unless exactly one of the field and its type has a %s", flag.Short(), bound.Short()).
			WithHint("give one %s, or state a bound that is itself admitted", bound.Short()))
	}
}

func asFloat(n *int64) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}
