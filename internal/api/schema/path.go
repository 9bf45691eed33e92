package schema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Path leads from a value to one inside it, or from a schema to that of such values.
type Path []Step

// A Step is one element of a Path.
type Step struct {
	Kind StepKind
	// Name is the key of a KeyStep, or the decimal index of an IndexStep.
	Name string
}

// A StepKind says what a Step selects.
type StepKind uint8

// The kinds of step.
const (
	KeyStep StepKind = iota
	IndexStep
	// ItemsStep is every item of a list, and ValuesStep every value of a map.
	ItemsStep
	ValuesStep
)

// Key returns the step to a property or to one entry of a map.
func Key(name string) Step { return Step{Name: name} }

// With returns a copy of the path with one more step.
func (p Path) With(s Step) Path { return append(slices.Clip(p), s) }

// String returns the path as JSONPath, as in .spec.ports[0].name, .spec.ports[*] and .labels["a.b/c"].
// A map's values are ".*", and the empty path is "".
func (p Path) String() string {
	var b strings.Builder
	for _, s := range p {
		switch quoted := strconv.Quote(s.Name); {
		case s.Kind == IndexStep:
			b.WriteString("[" + s.Name + "]")
		case s.Kind == ItemsStep:
			b.WriteString("[*]")
		case s.Kind == ValuesStep:
			b.WriteString(".*")
		case s.Name == "" || s.Name == "*" || strings.ContainsAny(quoted, `.[] \`):
			b.WriteString("[" + quoted + "]")
		default:
			b.WriteString("." + s.Name)
		}
	}
	return b.String()
}

// PathIn returns the path that keys and decimal indices take through a value, which tells the two apart.
func PathIn(index *jsonval.Index, v jsonval.Value, keys []string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = Key(key)
		if v.Kind != jsonval.Array {
			v, _ = index.Get(v, key)
			continue
		}
		path[i].Kind = IndexStep
		items := v.Items
		v = jsonval.Value{}
		if at, err := strconv.Atoi(key); err == nil && at >= 0 && at < len(items) {
			v = items[at]
		}
	}
	return path
}

var stepSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\.([^.[\]"\s]+)|\[(\d*|\*|"(?:[^"\\]|\\.)*")\])`)
})

// ParsePath is the inverse of Path.String. The first dot may be left out, as in spec.ports[*].name.
func ParsePath(text string) (path Path, ok bool) {
	if !strings.HasPrefix(text, ".") && !strings.HasPrefix(text, "[") {
		text = "." + text
	}
	for text != "" {
		match := stepSyntax().FindStringSubmatch(text)
		if match == nil {
			return nil, false
		}
		text = text[len(match[0]):]
		switch name, err := strconv.Unquote(match[2]); {
		case match[1] == "*":
			path = append(path, Step{Kind: ValuesStep})
		case match[2] == "*", match[0] == "[]":
			path = append(path, Step{Kind: ItemsStep})
		case match[1] != "" || err == nil:
			path = append(path, Key(match[1]+name))
		default:
			path = append(path, Step{IndexStep, match[2]})
		}
	}
	return path, true
}

// Keys returns the names of the properties on the path, without the steps into lists and maps.
func (p Path) Keys() (keys []string) {
	for _, s := range p {
		if s.Kind == KeyStep {
			keys = append(keys, s.Name)
		}
	}
	return keys
}

// Covers reports whether another path lies at or below p. An ItemsStep of p stands for any index, and a ValuesStep for any key.
func (p Path) Covers(other Path) bool {
	return len(other) >= len(p) && slices.EqualFunc(p, other[:len(p)], func(s, t Step) bool {
		return s == t || s.Kind == ItemsStep && t.Kind == IndexStep || s.Kind == ValuesStep && t.Kind == KeyStep
	})
}
