package jsonval

// A Counter is a Sink that counts the bytes that an Encoder would write.
type Counter struct {
	Bytes int
	comma bool
}

func (c *Counter) add(n int, separated, comma bool) {
	if separated && c.comma {
		n++
	}
	c.Bytes, c.comma = c.Bytes+n, comma
}

// BeginObject implements Sink.
func (c *Counter) BeginObject() { c.add(1, true, false) }

// EndObject implements Sink.
func (c *Counter) EndObject() { c.add(1, false, true) }

// BeginArray implements Sink.
func (c *Counter) BeginArray() { c.BeginObject() }

// EndArray implements Sink.
func (c *Counter) EndArray() { c.EndObject() }

// Key implements Sink.
func (c *Counter) Key(key string) { c.add(quotedLen(key)+1, true, false) }

// Scalar implements Sink.
func (c *Counter) Scalar(kind Kind, text string) {
	switch kind {
	case String:
		c.add(quotedLen(text), true, true)
	case Null:
		c.add(len("null"), true, true)
	default:
		c.add(len(text), true, true)
	}
}

// quotedLen is the length of valid UTF-8 as a JSON string.
func quotedLen(s string) int {
	n := len(s) + 2
	for i := range len(s) {
		if c := s[i]; c == '"' || c == '\\' || c == '\n' || c == '\t' {
			n++
		} else if c < ' ' {
			n += len(`u0000`)
		}
	}
	return n
}
