package rust

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/ranges"
)

// A lowering turns schemas into types.
type lowering struct {
	api   *api.API
	diags *diag.List
	count int
	// nodes saves work on the nodes that Go types share.
	nodes map[*schema.Node]*typ
	// shapes holds each declaration by its origin and structure.
	shapes      map[string]*decl
	definitions map[*api.Type]*typ
	// unvalidated holds the definitions that a kind of someone else's embeds. The server does not apply
	// its built-in rules to those, so they have no built-in ranges.
	unvalidated map[string]bool
}

func newLowering(a *api.API, diags *diag.List) *lowering {
	return &lowering{
		api: a, diags: diags, nodes: map[*schema.Node]*typ{}, shapes: map[string]*decl{},
		definitions: map[*api.Type]*typ{}, unvalidated: map[string]bool{},
	}
}

// lower returns the declarations that are asked for, in the order in which they may choose names.
func (c *crate) lower(l *lowering, wanted func(*module) bool) []*decl {
	var roots []*decl
	for _, k := range c.kinds {
		if m := c.homes[k.GroupVersion]; wanted(m) {
			d := l.newDecl(k.version.Schema.Description, "")
			d.kind, d.module = k, m
			l.fill(d, k.version.Schema, "")
			roots = append(roots, d)
		}
	}
	var defs []*api.Type
	for _, name := range slices.Sorted(maps.Keys(c.api.Types)) {
		def := c.api.Types[name]
		if c.isRoot(def) && wanted(c.moduleOf(originOf(def))) {
			defs = append(defs, def)
			if !isBuiltin(originOf(def)) {
				l.markUnvalidated(def.Schema)
			}
		}
	}
	for _, def := range defs {
		t := l.definition(def)
		if t.decl == nil || t.decl.origin != originOf(def) {
			alias := l.newDecl(def.Schema.Description, originOf(def))
			alias.target = t
			t = &typ{decl: alias}
		}
		roots = append(roots, t.decl)
	}
	return roots
}

// isRoot reports whether a definition gets a type even if nothing refers to it.
func (c *crate) isRoot(def *api.Type) bool {
	if strings.HasPrefix(def.Name, apimachinery) {
		return false
	}
	if def.GVK == nil {
		return true
	}
	// k8s-openapi's List and kube's ObjectList serve for every kind.
	if item, ok := strings.CutSuffix(def.Name, "List"); ok && c.api.Types[item] != nil && def.Schema.Property("items") != nil {
		return false
	}
	// The CRD says more than the server's document.
	return !slices.ContainsFunc(c.kinds, func(k *kind) bool { return k.GroupVersionKind == *def.GVK })
}

func (l *lowering) markUnvalidated(root *schema.Node) {
	root.Walk(func(_ schema.Path, n *schema.Node) bool {
		if def := l.api.Resolve(n.Ref); def != nil && !l.unvalidated[def.Name] {
			l.unvalidated[def.Name] = true
			l.markUnvalidated(def.Schema)
		}
		return true
	})
}

func (l *lowering) newDecl(doc, origin string) *decl {
	l.count++
	return &decl{id: l.count, doc: doc, origin: origin}
}

func (l *lowering) definition(def *api.Type) *typ {
	if t := l.definitions[def]; t != nil {
		return t
	}
	if len(def.Schema.Properties) == 0 && def.GVK == nil {
		// Only a struct can contain itself in Rust.
		l.definitions[def] = named(valuePath)
		n := *def.Schema
		n.Origin.Type = originOf(def)
		l.definitions[def] = l.typeOf(&n, isBuiltin(originOf(def)))
		return l.definitions[def]
	}
	d := l.newDecl(def.Schema.Description, originOf(def))
	l.definitions[def] = &typ{kind: declared, decl: d}
	if def.GVK != nil {
		d.kind = &kind{GroupVersionKind: *def.GVK, resource: def.Resource}
		if l.api.Types[def.Name+"List"] != nil {
			d.kind.list = def.GVK.Kind + "List"
		}
		if d.kind.resource.Scope == "" {
			l.diags.Add(diag.Warnf(diag.Range{}, diagName, "no path of the document serves %s, so its type cannot be used with kube::Api", def.Name).
				WithHint("generate from its CRD or its Go types"))
		}
	}
	l.fill(d, def.Schema, originOf(def))
	return l.definitions[def]
}

// typeOf returns the type of a schema. A built-in API has no enums, as in k8s-openapi.
func (l *lowering) typeOf(n *schema.Node, builtin bool) *typ {
	if n == nil {
		return named(valuePath)
	}
	t := l.nodes[n]
	if t == nil {
		t = l.findType(n, builtin)
		if t.path == intOrStringPath {
			t = &typ{path: t.path, span: span32.within(n), wire: span32}
		}
		l.nodes[n] = t
	}
	return t
}

func (l *lowering) findType(n *schema.Node, builtin bool) *typ {
	if ref := l.referenceIn(n); ref != nil {
		return l.reference(ref, n)
	}
	if path := cmp.Or(knownPath(n.Origin.Decoder), knownPath(n.Origin.Type), knownScalar(n)); path != "" {
		return named(path)
	}
	switch n.Type {
	case schema.Boolean:
		return named("bool")
	case schema.Number:
		return named("f64")
	case schema.Integer:
		return integerType(n)
	case schema.String:
		if values := enumValues(n); len(values) > 0 && !builtin {
			d := &decl{doc: n.Description, origin: n.Origin.Type, values: values, nodes: []*schema.Node{n}}
			return l.share(d, appendTexts([]byte("enum"), slices.Sorted(slices.Values(values))...))
		}
		return named("String")
	case schema.Array:
		return &typ{kind: list, elem: l.element(n.Items, builtin)}
	}
	switch {
	case len(n.Properties) > 0:
		return l.object(n)
	case n.Type == schema.Object, isMap(n):
		return &typ{kind: dictionary, elem: l.element(n.AdditionalProperties, builtin)}
	}
	return named(valuePath)
}

// referenceIn returns the node that holds the $ref for which a schema stands, or nil.
// Version 3 of OpenAPI wraps a reference in allOf, so as to give it a description.
func (l *lowering) referenceIn(n *schema.Node) *schema.Node {
	if n.Ref != "" {
		return n
	}
	for _, part := range n.AllOf {
		ref := l.referenceIn(part)
		if ref == nil {
			continue
		}
		adds := func(other *schema.Node) bool { return other != part && (other.Ref != "" || len(other.Properties) > 0) }
		if len(n.Properties) > 0 || slices.ContainsFunc(n.AllOf, adds) {
			name, _ := api.RefName(ref.Ref)
			l.diags.Add(diag.Errorf(n.Origin.Position("allOf"), diagName, "allOf combines %s with other schemas, which no Kubernetes API does", cmp.Or(name, ref.Ref)))
		}
		return ref
	}
	return nil
}

func (l *lowering) reference(ref, n *schema.Node) *typ {
	name, local := api.RefName(ref.Ref)
	if path := knownPath(name); path != "" {
		return named(path)
	}
	def := l.api.Resolve(ref.Ref)
	if def == nil {
		d := diag.Errorf(ref.Origin.Position("$ref"), diagName, "the reference %q leads outside the document's definitions", ref.Ref)
		if local {
			d = diag.Errorf(d.Range, diagName, "%s is referred to, but not defined", name).WithHint("add the document that defines it with --from")
		}
		l.diags.Add(d)
		return named(valuePath)
	}
	t := l.definition(def)
	if t.kind == integer {
		return &typ{kind: integer, span: t.span.within(n), wire: t.wire}
	}
	return t
}

// isMap reports whether a schema gives a type to the keys that are not its properties, if only "any".
func isMap(n *schema.Node) bool {
	return n.AdditionalProperties != nil || n.AllowsAdditional != nil && *n.AllowsAdditional
}

func (l *lowering) element(n *schema.Node, builtin bool) *typ {
	t := l.typeOf(n, builtin)
	if n != nil && n.Nullable && t.path != valuePath {
		return &typ{kind: option, elem: t}
	}
	return t
}

func integerType(n *schema.Node) *typ {
	wire := span64
	// controller-gen gives a uint32 the format int32, whatever its bounds say.
	if stated := span64.within(n); n.Format == "int32" && n.Origin.Decoder != "uint32" && (n.Maximum == nil || stated.max <= span32.max) {
		wire = span32
	}
	s := wire.within(n)
	if s.min > s.max {
		s = wire
	}
	return &typ{kind: integer, span: s, wire: wire}
}

func enumValues(n *schema.Node) []string {
	var values []string
	seen := map[string]bool{}
	for _, v := range n.Flattened().Enum {
		if v.Kind == jsonval.String && !seen[v.Text] {
			values, seen[v.Text] = append(values, v.Text), true
		}
	}
	return values
}

func (l *lowering) object(n *schema.Node) *typ {
	if n.Origin.Type == "" {
		if path := knownShape(n); path != "" {
			return named(path)
		}
	}
	d := &decl{doc: n.Description, origin: n.Origin.Type}
	l.fill(d, n, "")
	key := d.rest.appendKey(nil)
	for _, f := range d.fields {
		key = f.typ.appendKey(strconv.AppendBool(appendTexts(key, f.key, f.fallback), f.null))
	}
	return l.share(d, key)
}

func appendTexts(key []byte, texts ...string) []byte {
	for _, text := range texts {
		key = append(append(strconv.AppendInt(append(key, ' '), int64(len(text)), 10), ':'), text...)
	}
	return key
}

// share returns the one declaration with the origin of d and a structure.
func (l *lowering) share(d *decl, structure []byte) *typ {
	key := string(appendTexts(structure, d.origin))
	first := l.shapes[key]
	if first == nil {
		l.count++
		d.id, first, l.shapes[key] = l.count, d, d
	} else {
		first.nodes = append(first.nodes, d.nodes...)
	}
	// A node has the description of the field that uses it, which need not be true of another use.
	if first.doc != d.doc {
		first.doc = ""
	}
	for i, f := range first.fields {
		other := d.fields[i].doc
		f.otherDocs = f.otherDocs || f.doc != "" && other != "" && f.doc != other
		f.doc = cmp.Or(f.doc, other)
	}
	return &typ{kind: declared, decl: first}
}

// fill gives a struct its fields. The name is that of its definition, if it has one.
func (l *lowering) fill(d *decl, n *schema.Node, name string) {
	builtin := isBuiltin(name)
	d.nodes = []*schema.Node{n}
	// A struct cannot also be a reference; this reports it.
	l.referenceIn(n)
	if d.kind != nil && d.kind.resource.Scope != "" {
		d.fields = append(d.fields, &field{key: "metadata", doc: "Standard object metadata.", typ: named(objectMetaPath)})
	}
	for _, p := range n.Properties {
		if d.kind != nil && (p.Name == "apiVersion" || p.Name == "kind" || p.Name == "metadata" && d.kind.resource.Scope != "") {
			continue
		}
		t := l.typeOf(p.Schema, builtin)
		if n.EmbeddedResource && p.Name == "metadata" {
			t = named(objectMetaPath)
		}
		if entry, ok := ranges.Lookup(name, p.Name); ok && !l.unvalidated[name] {
			t = restrict(t, entry.Range)
		}
		f := &field{key: p.Name, doc: p.Schema.Description, typ: t}
		// The defaults of a built-in API are Go's zero values, or depend on other fields.
		if p.Schema.Default != nil && !builtin {
			f.fallback = p.Schema.Default.String()
		}
		// k8s-openapi takes the name of a LocalObjectReference at its word too.
		required := slices.Contains(n.Required, p.Name) || builtin && strings.Contains(f.doc, "This field is effectively required")
		if !required || p.Schema.Nullable || !hasZero(t) {
			f.typ, f.null = &typ{kind: option, elem: t}, p.Schema.Nullable && (required || f.fallback != "")
		}
		d.fields = append(d.fields, f)
	}
	switch {
	case isMap(n):
		d.rest = l.element(n.AdditionalProperties, builtin)
	// Version 2 of OpenAPI shows a kind that keeps unknown fields as one without properties.
	case n.PreserveUnknownFields, n.EmbeddedResource, len(n.Properties) == 0:
		d.rest = named(valuePath)
	}
}

// restrict returns a type whose integers lie in a built-in range.
func restrict(t *typ, r ranges.Range) *typ {
	narrowed := *t
	switch {
	case t.elem != nil:
		narrowed.elem = restrict(t.elem, r)
	case t.kind == integer, t.path == intOrStringPath:
		if r.Min != nil {
			narrowed.span.min = max(t.span.min, *r.Min)
		}
		if r.Max != nil {
			narrowed.span.max = min(t.span.max, *r.Max)
		}
	}
	return &narrowed
}
