package model_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/testmod"
)

// TestMembersAgreeWithEncodingJSON compiles random structs whose fields hide
// each other, and compares what encoding/json writes with what the model foretells.
func TestMembersAgreeWithEncodingJSON(t *testing.T) {
	source, names := randomStructs(rand.New(rand.NewPCG(1, 2)), 100)
	dir := testmod.FromFiles(t, map[string]string{"go.mod": "module m\n\ngo 1.26.0\n", "main.go": source})
	cmd := exec.Command("go", "run", "-gcflags=-N -l", ".")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != len(names) {
		t.Fatalf("go run: %v\n%s", err, out)
	}
	p := load.Roots(load.Config{Dir: dir, Patterns: []string{"."}}, &diag.List{})[0]
	for i, name := range names {
		want, err := jsonval.Parse([]byte(lines[i]))
		if got := foretell(p.Lookup(name).Named()); err != nil || !got.Equal(want) {
			t.Errorf("%s %s\nencoding/json writes %s\nthe model foretells  %s", name, p.Lookup(name).Type().At.Text(), lines[i], got)
		}
	}
}

// foretell returns the JSON of a zero value in which pointers to structs are set.
func foretell(t *model.Type) jsonval.Value {
	if t.Underlying().Kind != model.Struct {
		return jsonval.Int(0)
	}
	object := jsonval.Obj()
	for _, m := range t.Members() {
		value := foretell(m.Field.Type().Deref())
		if m.Field.Quoted() {
			value = jsonval.Str(value.Text)
		}
		object.Members = append(object.Members, jsonval.Member{Key: m.Key, Value: value})
	}
	return object
}

// randomStructs returns a program that prints a value of each named struct. In a family, later ones embed earlier ones.
func randomStructs(r *rand.Rand, families int) (source string, names []string) {
	tags := []string{"", "", "", "", "A", "B", "a", "-", "-,", ",inline", ",string", "B,string", "a b", "€", "Int"}
	tag := func() string {
		if text := tags[r.IntN(len(tags))]; text != "" {
			return fmt.Sprintf(" `json:%q`", text)
		}
		return ""
	}
	var decls, prints strings.Builder
	for range families {
		family := len(names)
		for range 5 {
			name, fields, pointers := fmt.Sprintf("%c%d", "Tt"[r.IntN(2)], len(names)), "", ""
			for _, inner := range names[family:] {
				switch r.IntN(4) {
				case 0:
					fields, pointers = fields+inner+tag()+"; ", pointers+fmt.Sprintf("%s: v%[1]s, ", inner)
				case 1:
					fields, pointers = fields+"*"+inner+tag()+"; ", pointers+fmt.Sprintf("%s: &v%[1]s, ", inner)
				}
			}
			// The type of a field tells in the JSON which of its rivals has won.
			for _, field := range []string{"A struct{ A%d int }", "B struct{ B%d int }", "a struct{ C%d int }", "Int /* %d */", "hidden /* %d */"} {
				if r.IntN(3) == 0 {
					fields += fmt.Sprintf(field, len(names)) + tag() + "; "
				}
			}
			fmt.Fprintf(&decls, "type %s struct{ %s }\nvar v%[1]s = %[1]s{%[3]s}\n", name, fields, pointers)
			fmt.Fprintf(&prints, "&v%s,\n", name)
			names = append(names, name)
		}
	}
	return fmt.Sprintf(`package main
import ("encoding/json"; "os")
type Int int
type hidden int
%s
func main() {
	for _, v := range []any{%s} {
		json.NewEncoder(os.Stdout).Encode(v)
	}
}
`, &decls, &prints), names
}
