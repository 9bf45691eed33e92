package jsonschema

import "github.com/crdwright/crdwright/internal/jsonval"

// Write sends the schema to s, keys in sorted order.
func (n *Node) Write(s jsonval.Sink) {
	n.WriteWith(s, func(child *Node) { child.Write(s) })
}

// WriteWith is Write, but leaves each schema that n holds directly to child.
func (n *Node) WriteWith(s jsonval.Sink, child func(*Node)) {
	o := object{s, child}
	s.BeginObject()
	o.node("additionalProperties", n.AdditionalProperties)
	o.nodes("allOf", n.AllOf)
	o.nodes("anyOf", n.AnyOf)
	o.value("default", n.Default)
	o.text("description", n.Description)
	if len(n.Enum) > 0 {
		s.Key("enum")
		jsonval.List(n.Enum...).WriteSorted(s)
	}
	o.value("example", n.Example)
	o.flag("exclusiveMaximum", n.ExclusiveMaximum)
	o.flag("exclusiveMinimum", n.ExclusiveMinimum)
	if d := n.ExternalDocs; d != nil {
		s.Key("externalDocs")
		s.BeginObject()
		o.text("description", d.Description)
		o.text("url", d.URL)
		s.EndObject()
	}
	o.text("format", n.Format)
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
	o.flag("nullable", n.Nullable)
	o.text("pattern", n.Pattern)
	o.properties(n.Properties)
	o.texts("required", n.Required)
	o.text("title", n.Title)
	o.text("type", n.Type)
	o.flag("uniqueItems", n.UniqueItems)
	o.flag("x-kubernetes-embedded-resource", n.EmbeddedResource)
	o.flag("x-kubernetes-int-or-string", n.IntOrString)
	o.texts("x-kubernetes-list-map-keys", n.ListMapKeys)
	o.text("x-kubernetes-list-type", n.ListType)
	o.text("x-kubernetes-map-type", n.MapType)
	o.flag("x-kubernetes-preserve-unknown-fields", n.PreserveUnknownFields)
	o.rules(n.Rules)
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
	jsonval.Sink
	child func(*Node)
}

func (o object) text(key, value string) {
	if value != "" {
		o.Key(key)
		o.Scalar(jsonval.String, value)
	}
}

func (o object) texts(key string, values []string) {
	if len(values) > 0 {
		o.Key(key)
		o.BeginArray()
		for _, v := range values {
			o.Scalar(jsonval.String, v)
		}
		o.EndArray()
	}
}

func (o object) flag(key string, value bool) {
	if value {
		o.Key(key)
		o.Scalar(jsonval.Bool, "true")
	}
}

func (o object) count(key string, value *int64) {
	if value != nil {
		o.Key(key)
		jsonval.Int(*value).Write(o.Sink)
	}
}

func (o object) number(key string, value *float64) {
	if value != nil {
		o.Key(key)
		jsonval.Float(*value).Write(o.Sink)
	}
}

func (o object) value(key string, value *jsonval.Value) {
	if value != nil {
		o.Key(key)
		value.WriteSorted(o.Sink)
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
	if len(rules) == 0 {
		return
	}
	o.Key("x-kubernetes-validations")
	o.BeginArray()
	for _, r := range rules {
		o.BeginObject()
		o.text("fieldPath", r.FieldPath)
		o.text("message", r.Message)
		o.text("messageExpression", r.MessageExpression)
		if r.OptionalOldSelf != nil {
			o.Key("optionalOldSelf")
			jsonval.Boolean(*r.OptionalOldSelf).Write(o.Sink)
		}
		o.text("reason", r.Reason)
		o.Key("rule")
		o.Scalar(jsonval.String, r.Rule)
		o.EndObject()
	}
	o.EndArray()
}
