package jsonval

// An ObjectWriter writes the members of an object to a Sink. The IfSet methods skip a zero value, like omitempty.
type ObjectWriter struct{ Sink }

// Value writes a member, with the keys inside it sorted.
func (o ObjectWriter) Value(key string, v Value) {
	o.Key(key)
	v.WriteSorted(o.Sink)
}

// Text writes a string.
func (o ObjectWriter) Text(key, text string) {
	o.Key(key)
	o.Scalar(String, text)
}

// TextIfSet writes a string that is not empty.
func (o ObjectWriter) TextIfSet(key, text string) {
	if text != "" {
		o.Text(key, text)
	}
}

// TextsIfSet writes a list of strings that is not empty.
func (o ObjectWriter) TextsIfSet(key string, texts []string) {
	if len(texts) > 0 {
		o.Key(key)
		o.BeginArray()
		for _, text := range texts {
			o.Scalar(String, text)
		}
		o.EndArray()
	}
}

// IntIfSet writes an integer that is not 0.
func (o ObjectWriter) IntIfSet(key string, n int64) {
	if n != 0 {
		o.Value(key, Int(n))
	}
}

// Bool writes a boolean.
func (o ObjectWriter) Bool(key string, b bool) { o.Value(key, Boolean(b)) }

// BoolIfSet writes a boolean that is true.
func (o ObjectWriter) BoolIfSet(key string, b bool) {
	if b {
		o.Bool(key, b)
	}
}

// Object writes an object whose members come from members.
func (o ObjectWriter) Object(key string, members func()) {
	o.Key(key)
	o.BeginObject()
	members()
	o.EndObject()
}

// ObjectsIfSet writes a list of n objects, if there are any.
func (o ObjectWriter) ObjectsIfSet(key string, n int, members func(i int)) {
	if n > 0 {
		o.Key(key)
		o.BeginArray()
		for i := range n {
			o.BeginObject()
			members(i)
			o.EndObject()
		}
		o.EndArray()
	}
}
