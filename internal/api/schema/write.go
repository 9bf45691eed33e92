package schema

import "github.com/crdwright/crdwright/internal/encoding/jsonval"

// Write sends the schema to s, keys in sorted order and Extra last.
func (n *Node) Write(s jsonval.Sink) {
	n.WriteWith(s, func(child *Node) { child.Write(s) })
}

// WriteWith is Write, but leaves each schema that n holds directly to child.
func (n *Node) WriteWith(s jsonval.Sink, child func(*Node)) {
	o := object{jsonval.ObjectWriter{Sink: s}, child}
	s.BeginObject()
	o.TextIfSet("$ref", n.Ref)
	o.node("additionalProperties", n.AdditionalProperties)
	if n.AllowsAdditional != nil {
		o.Bool("additionalProperties", *n.AllowsAdditional)
	}
	o.nodes("allOf", n.AllOf)
	o.nodes("anyOf", n.AnyOf)
	o.value("default", n.Default)
	o.TextIfSet("description", n.Description)
	if len(n.Enum) > 0 {
		o.Value("enum", jsonval.List(n.Enum...))
	}
	o.value("example", n.Example)
	o.BoolIfSet("exclusiveMaximum", n.ExclusiveMaximum)
	o.BoolIfSet("exclusiveMinimum", n.ExclusiveMinimum)
	if d := n.ExternalDocs; d != nil {
		s.Key("externalDocs")
		s.BeginObject()
		o.TextIfSet("description", d.Description)
		o.TextIfSet("url", d.URL)
		s.EndObject()
	}
	o.TextIfSet("format", n.Format)
	o.node("items", n.Items)
	o.count("maxItems", n.MaxItems)
	o.count("maxLength", n.MaxLength)
	o.count("maxProperties", n.MaxProperties)
	o.number("maximum", n.Maximum)
	o.count("minItems", n.MinItems)
	o.count("minLength", n.MinLength)
	o.count("minProperties", n.MinProperties)
	o.number("minimum", n.Minimum)
	o.number("multipleOf", n.MultipleOf)
	pattern, not := n.writtenPattern()
	o.node("not", not)
	o.BoolIfSet("nullable", n.Nullable)
	o.nodes("oneOf", n.OneOf)
	o.TextIfSet("pattern", pattern)
	o.properties(n.Properties)
	o.TextsIfSet("required", n.Required)
	o.TextIfSet("title", n.Title)
	o.TextIfSet("type", n.Type)
	o.BoolIfSet("uniqueItems", n.UniqueItems)
	o.BoolIfSet("x-kubernetes-embedded-resource", n.EmbeddedResource)
	o.BoolIfSet("x-kubernetes-int-or-string", n.IntOrString)
	o.TextsIfSet("x-kubernetes-list-map-keys", n.ListMapKeys)
	o.TextIfSet("x-kubernetes-list-type", n.ListType)
	o.TextIfSet("x-kubernetes-map-type", n.MapType)
	o.BoolIfSet("x-kubernetes-preserve-unknown-fields", n.PreserveUnknownFields)
	o.rules(n.Rules)
	for _, m := range n.Extra {
		o.Value(m.Key, m.Value)
	}
	s.EndObject()
}

// JSON returns the schema as compact JSON.
func (n *Node) JSON() []byte {
	var e jsonval.Encoder
	n.Write(&e)
	return e.Bytes()
}

// object writes the members that are set.
type object struct {
	jsonval.ObjectWriter
	child func(*Node)
}

func (o object) count(key string, value *int64) {
	if value != nil {
		o.Value(key, jsonval.Int(*value))
	}
}

func (o object) number(key string, value *float64) {
	if value != nil {
		o.Value(key, jsonval.Float(*value))
	}
}

func (o object) value(key string, value *jsonval.Value) {
	if value != nil {
		o.Value(key, *value)
	}
}

func (o object) node(key string, n *Node) {
	if n != nil {
		o.Key(key)
		o.child(n)
	}
}

func (o object) nodes(key string, nodes []*Node) {
	if len(nodes) > 0 {
		o.Key(key)
		o.BeginArray()
		for _, n := range nodes {
			o.child(n)
		}
		o.EndArray()
	}
}

func (o object) properties(properties []Property) {
	if len(properties) > 0 {
		o.Key("properties")
		o.BeginObject()
		for _, p := range properties {
			o.node(p.Name, p.Schema)
		}
		o.EndObject()
	}
}

func (o object) rules(rules []Rule) {
	o.ObjectsIfSet("x-kubernetes-validations", len(rules), func(i int) {
		r := &rules[i]
		o.TextIfSet("fieldPath", r.FieldPath)
		o.TextIfSet("message", r.Message)
		o.TextIfSet("messageExpression", r.MessageExpression)
		if r.OptionalOldSelf != nil {
			o.Bool("optionalOldSelf", *r.OptionalOldSelf)
		}
		o.TextIfSet("reason", r.Reason)
		o.Text("rule", r.Rule)
	})
}

// OwnKeywords returns the schema as a value, without the schemas of its properties and elements.
func (n *Node) OwnKeywords() jsonval.Value {
	shallow := *n
	shallow.Properties, shallow.Items, shallow.AdditionalProperties = nil, nil, nil
	// A node always writes valid JSON.
	v, _ := jsonval.Parse(shallow.JSON())
	return v
}
