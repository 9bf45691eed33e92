package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A patch is some validation markers, without their prefix, and the schema that they would give.
type patch struct {
	markers []string
	schema  schema.Node
}

// remedy returns the markers that solve a candidate's problem, if the search knows any, and advice in words.
func (s *search) remedy(l candidate) (markers []string, advice string) {
	u := l.end()
	prefix, placeable := l.markerPrefix()
	own := s.ownSchema(l.unitPath)
	switch {
	case l.problem == Null && l.member == nil:
		return nil, "never leave an item nil, or mark the items' type +nullable"
	case l.problem == Null:
		return []string{"+nullable"}, "or make the field optional with omitempty, or never leave it nil"
	case l.problem == Pruned && u.isObjectMeta():
		return nil, "generate with crd:generateEmbeddedObjectMeta=true, or with crdwright's defaults"
	case l.problem == Pruned && l.member != nil && own != nil && own.Property(l.member.Key) != nil:
		return nil, "generate the CRD again: the schema that crdwright writes has this field"
	case l.problem == Pruned && l.member != nil:
		return nil, `add the field to the schema, or tag it json:"-"`
	case l.problem == Pruned && placeable:
		return []string{"+kubebuilder:pruning:PreserveUnknownFields"}, ""
	case l.problem == Pruned:
		return nil, "add what the marshaler writes to the schema"
	case l.problem == Refused:
		if placeable && l.writes != "" {
			return []string{prefix + "Type=" + l.writes}, ""
		}
		return nil, "make the schema's type and the marshaler agree"
	}
	for _, p := range s.patches(l, own) {
		if placeable && len(p.markers) > 0 && s.closes(&p.schema, l.suspect) {
			for _, m := range p.restated(u) {
				markers = append(markers, prefix+m)
			}
			return markers, ""
		}
	}
	if own != nil && s.closes(own, l.suspect) {
		return nil, "no marker here closes it, but the schema that crdwright generates rejects every such value that was found"
	}
	switch {
	case l.outer != nil:
		return nil, "state the unmarshaler's condition with +kubebuilder:validation:XValidation, or let it take the value"
	case u.schemaEnds():
		return nil, "the schema ends here, and the server checks nothing below: state the rest, or hold it as apiextensionsv1.JSON and decode it later"
	case u.is(model.Map) && !u.unmarshals() && u.Values != nil:
		return nil, "only a CEL rule can check the keys of a map: use +kubebuilder:validation:XValidation, or string keys"
	case kindOf(l.samples[0].value) == "string" && u.Schema.Type == "string":
		return nil, "state what the decoder takes with +kubebuilder:validation:Pattern or Enum, or let it take any string"
	}
	return nil, "tighten the schema, or let the decoder take the value"
}

// markerPrefix returns how a marker on the user's field addresses the end of the route, if one can.
func (r unitPath) markerPrefix() (prefix string, ok bool) {
	prefix = "+kubebuilder:validation:"
	edges := r.edges
	if n := len(edges); n > 0 && edges[n-1].Kind == schema.ItemsStep {
		prefix, edges = prefix+"items:", edges[:n-1]
	}
	n := len(edges)
	return prefix, n > 0 && edges[n-1].field != nil && isOwn(edges[n-1].field)
}

// ownSchema returns what crdwright would generate for the end of a route, or nil.
func (s *search) ownSchema(r unitPath) *schema.Node {
	if s.Generated == nil {
		return nil
	}
	return s.Generated(r.root.kind.Decl).Lookup(r.steps())
}

// closes reports whether a schema refuses all of a suspect's samples, and still admits something that decodes.
func (s *search) closes(n *schema.Node, x *suspect) bool {
	part, err := s.Kubernetes.ValueValidator(n)
	if err != nil {
		return false
	}
	return !slices.ContainsFunc(x.samples, func(m sample) bool { return part.Validate(m.value).Admitted() }) &&
		(len(x.decodable) == 0 || slices.ContainsFunc(x.decodable, func(v any) bool { return part.Validate(v).Admitted() }))
}

// patches returns what might close a hole: the generator's own keywords, and those that the values which decode suggest.
func (s *search) patches(l candidate, own *schema.Node) []patch {
	u := l.end()
	if u.isContainer() && len(l.decodable) > 0 || u.schemaEnds() {
		return nil
	}
	var patches []patch
	if own != nil {
		p := patch{schema: *u.Schema}
		p.setType(own.Type)
		if own.Type == "integer" && own.Format != "" && own.Format != p.schema.Format {
			p.schema.Format, p.markers = own.Format, append(p.markers, "Format="+own.Format)
		}
		p.setBounds(own.Minimum, own.Maximum)
		if own.Pattern != "" && own.Pattern != u.Schema.Pattern && !strings.Contains(own.Pattern, "`") {
			p.schema.Pattern, p.markers = own.Pattern, append(p.markers, "Pattern=`"+own.Pattern+"`")
		}
		if own.Type == "string" && len(own.Enum) > 0 && len(u.Schema.Enum) == 0 {
			var texts []string
			for _, member := range own.Enum {
				texts = append(texts, member.Text)
			}
			p.setEnum(texts)
		}
		if own.MaxLength != nil && u.Schema.MaxLength == nil {
			p.schema.MaxLength, p.markers = own.MaxLength, append(p.markers, fmt.Sprint("MaxLength=", *own.MaxLength))
		}
		patches = append(patches, p)
	}
	if u.typ == nil {
		return patches
	}
	retyped := patch{schema: *u.Schema}
	retyped.setType(l.writes)
	patches = append(patches, retyped)
	// An enum is right only if the type's constants are all that was seen to decode.
	named := constants(u.typ)
	if len(l.decodable) > 0 && !slices.ContainsFunc(l.decodable, func(v any) bool { text, ok := v.(string); return !ok || !slices.Contains(named, text) }) {
		p := patch{schema: *u.Schema}
		p.setEnum(slices.DeleteFunc(named, func(text string) bool { return !slices.Contains(l.decodable, any(text)) }))
		patches = append(patches, p)
	}
	if r, ok := knowntype.RangeOf(u.typ.Deref().BasicName()); ok {
		p := patch{schema: *u.Schema}
		p.setBounds(r.Bounds())
		patches = append(patches, p)
	}
	return patches
}

// restated returns the markers, led by the type where controller-gen needs that: it does not look
// into a named type before it checks that a pattern or a bound fits the field.
func (p patch) restated(u *unit) []string {
	switch first := p.markers[0]; {
	case u.typ == nil || u.typ.Deref().Kind != model.Named || strings.HasPrefix(first, "Type=") || strings.HasPrefix(first, "Enum="):
		return p.markers
	case p.schema.IntOrString:
		return append([]string{"XIntOrString"}, p.markers...)
	}
	return append([]string{"Type=" + p.schema.Type}, p.markers...)
}

func (p *patch) setEnum(texts []string) {
	p.schema.Enum = nil
	var members []string
	for _, text := range texts {
		if !slices.Contains(members, enumMember(text)) {
			p.schema.Enum, members = append(p.schema.Enum, jsonval.Str(text)), append(members, enumMember(text))
		}
	}
	p.markers = append(p.markers, "Enum="+strings.Join(members, ";"))
}

var plainName = regexp.MustCompile(`^[\w-]+$`)

func enumMember(text string) string {
	if plainName.MatchString(text) && (text[0] > '9' && text != "true" && text != "false") {
		return text
	}
	return strconv.Quote(text)
}

func (p *patch) setType(name string) {
	if name != "" && name != "object" && name != "array" && name != p.schema.Type && !p.schema.IntOrString {
		p.schema, p.markers = schema.Node{Keywords: schema.Keywords{Type: name}}, append(p.markers, "Type="+name)
	}
}

// setBounds tightens the bounds of a number. controller-gen takes none on an int-or-string.
func (p *patch) setBounds(least, most *float64) {
	if p.schema.Type != "integer" && p.schema.Type != "number" {
		return
	}
	if least != nil && (p.schema.Minimum == nil || *p.schema.Minimum < *least) {
		p.schema.Minimum, p.markers = least, append(p.markers, "Minimum="+strconv.FormatFloat(*least, 'f', -1, 64))
	}
	if most != nil && (p.schema.Maximum == nil || *p.schema.Maximum > *most) {
		p.schema.Maximum, p.markers = most, append(p.markers, "Maximum="+strconv.FormatFloat(*most, 'f', -1, 64))
	}
}
