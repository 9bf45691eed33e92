package defaulter

import (
	_ "embed"
	"math/big"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
)

// This file sets the value of a +default.

//go:embed runtime/decode.go
var decodeSource string

// A defaultValue is what a +default asks for.
type defaultValue struct {
	jsonval.Value
	marker *marker.Marker
	// schema returns that of the field or the type, or nil.
	schema func() *schema.Node
}

// defaultOf returns the default of a field, or else that of its type, or nil. Where the CRD has a default, it is that one.
func (d *defaulter) defaultOf(f *model.Field) *defaultValue {
	m := f.Markers.Last(marker.JSONDefault)
	if m == nil {
		d.reportMalformed(f.Markers)
		return d.defaultOfType(f.Type())
	}
	declared := d.run.API().Go.Field(f)
	if n := declared.Schema; n != nil && n.Default != nil {
		return nonZero(&defaultValue{*n.Default, m, func() *schema.Node { return n }}, f.Type())
	}
	if !declared.Markers.Has(marker.JSONDefault) {
		// An override has removed it.
		return nil
	}
	return d.read(m, f.Owner.Pkg, f.Type(), func() *schema.Node { return declared.Schema })
}

// defaultOfType returns the default on the declaration of a type, or of the one that it points to, or nil.
func (d *defaulter) defaultOfType(t *model.Type) *defaultValue {
	decl := t.Deref().Decl
	if decl == nil {
		return nil
	}
	d.reportMalformed(decl.Markers)
	if m := decl.Markers.Last(marker.JSONDefault); m != nil {
		return d.read(m, decl.Pkg, t, func() *schema.Node { return d.run.API().Go.Type(decl).Schema })
	}
	return nil
}

func (d *defaulter) reportMalformed(markers marker.Set) {
	for _, m := range markers {
		if m.Def == marker.JSONDefault && m.Err != nil {
			d.run.Diags.Add(m.Malformed())
		}
	}
}

func (d *defaulter) read(m *marker.Marker, in *model.Package, t *model.Type, schemaOf func() *schema.Node) *defaultValue {
	value, ok := m.Value, true
	if m.Ref != "" {
		value, ok = in.Constant(m.Ref)
	}
	if !ok {
		d.run.Diags.Add(d.run.Errorf(m.At, "%s is not a constant whose value can be worked out", m.Ref).
			WithHint("name a constant of this package, or write IMPORT/PATH.Name, or the value itself"))
		return nil
	}
	return nonZero(&defaultValue{value, m, schemaOf}, t)
}

// nonZero returns nil for a default that a variable of a type has anyway.
func nonZero(v *defaultValue, t *model.Type) *defaultValue {
	text, isLiteral := literal(v.Value, t)
	isEmptyStruct := t.Underlying().Kind == model.Struct && v.Kind == jsonval.Object && len(v.Members) == 0
	if v.Kind == jsonval.Null || isEmptyStruct || isLiteral && text == zeroOf(t) {
		return nil
	}
	return v
}

// literal returns a value as a Go constant of a type. It reports false if the type is no scalar, or cannot hold the value.
func literal(v jsonval.Value, t *model.Type) (string, bool) {
	name := t.BasicName()
	if name == "" || t.Codec().Decoder() != nil {
		return "", false
	}
	if r, isInteger := knowntype.RangeOf(name); isInteger {
		n, ok := new(big.Int).SetString(v.Text, 10)
		return v.Text, ok && v.Kind == jsonval.Number && n.Cmp(big.NewInt(r.Min)) >= 0 && n.Cmp(new(big.Int).SetUint64(r.Max)) <= 0
	}
	if bits, isFloat := strings.CutPrefix(name, "float"); isFloat {
		size, _ := strconv.Atoi(bits)
		_, err := strconv.ParseFloat(v.Text, size)
		return v.Text, err == nil && v.Kind == jsonval.Number
	}
	if name == "string" {
		return strconv.Quote(v.Text), v.Kind == jsonval.String
	}
	return v.Text, name == "bool" && v.Kind == jsonval.Bool
}

func zeroOf(t *model.Type) string {
	switch t.BasicName() {
	case "string":
		return `""`
	case "bool":
		return "false"
	}
	return "0"
}

// writeDefault sets a variable to a default, which may be nil, if it has its zero value.
func (d *defaulter) writeDefault(v *defaultValue, t *model.Type, in companion.Expr) {
	if v == nil {
		return
	}
	if text, ok := literal(v.Value, t); ok {
		d.Linef("if %s == %s {\n%[1]s = %[3]s\n}", in, zeroOf(t), text)
		return
	}
	// A default that does not decode would be a panic, so it must be one that the API server admits under our schema.
	if _, isLiteral := literal(v.Value, t.Deref()); !isLiteral {
		if reason := refusal(v); reason != "" {
			d.run.Diags.Add(d.run.Errorf(v.marker.At, "the default %s is no valid %s: %s", v.Value, t.Deref(), reason).
				WithHint("write it as the field is written in JSON"))
		}
	}
	d.decodes = true
	d.Linef("setDefaultFromJSON(%s, %s)", in.Address(), gowrite.Quote(v.String()))
}

// refusal says why the API server would refuse a default, or returns "".
func refusal(v *defaultValue) string {
	n := v.schema()
	if n == nil {
		return ""
	}
	validator, err := kube.NewValueValidator(n)
	if err != nil {
		return ""
	}
	if outcome := validator.Validate(kube.Unstructured(v.Value)); !outcome.Admitted() && !outcome.ByRules {
		path, reason := validator.Locate(outcome, outcome.Refusals[0])
		if form := knowntype.FormOf(n.KnownType()); form != nil {
			return form.Advice()
		}
		return strings.TrimSpace(path.String() + " " + strings.TrimSpace(reason))
	}
	return ""
}
