package codegen

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A typeDrawer makes two packages whose types have the same JSON, but other names, orders of fields and widths of numbers.
type typeDrawer struct {
	*rand.Rand
	declarations [2]strings.Builder
	count        int
}

func (d *typeDrawer) declare(right [2]string) (names [2]string) {
	d.count++
	names = [2]string{fmt.Sprint("T", d.count), fmt.Sprint([]string{"T", "Other"}[d.IntN(2)], d.count)}
	equals := []string{"", "", "", "="}[d.IntN(4)]
	for side := range 2 {
		fmt.Fprintf(&d.declarations[side], "type %s %s %s\n\n", names[side], equals, right[side])
	}
	return names
}

func (d *typeDrawer) structure(depth int) [2]string {
	var first, second string
	for i := range d.IntN(4) {
		t := d.draw(depth - 1)
		first += fmt.Sprintf("F%d %s `json:\"f%[1]d\"`\n", i, t[0])
		second = fmt.Sprintf("F%d %s `json:\"f%[1]d\"`\n", i, t[1]) + second
	}
	return [2]string{"struct {\n" + first + "}", "struct {\n" + second + "}"}
}

func (d *typeDrawer) draw(depth int) [2]string {
	leaves := [][2]string{{"string", "string"}, {"bool", "bool"}, {"int16", "int64"}, {"uint16", "int32"}, {"float32", "float64"}, {"int32", "float64"}}
	if depth <= 0 {
		return leaves[d.IntN(len(leaves))]
	}
	switch form := d.IntN(9); form {
	case 0:
		return d.structure(depth)
	case 1, 2:
		return d.declare(d.structure(depth))
	case 3:
		return d.declare(d.draw(depth - 1))
	case 4:
		key, value := d.declare(leaves[2*d.IntN(2)]), d.draw(depth-1)
		return [2]string{"map[" + key[0] + "]" + value[0], "map[" + key[1] + "]" + value[1]}
	default:
		prefix, t := []string{"*", "*", "[]", "[2]"}[form-5], d.draw(depth-1)
		return [2]string{prefix + t[0], prefix + t[1]}
	}
}

const drawnProgram = `package main

import (
	"encoding/json"
	"log"
	"reflect"

	"sigs.k8s.io/randfill"

	"example.test/m/v1"
	"example.test/m/v2"
)

func plain(v any) (value any) {
	text, _ := json.Marshal(v)
	_ = json.Unmarshal(text, &value)
	return value
}

func main() {
	for seed := range int64(20) {
		var in, back v1.Root
		var out v2.Root
		randfill.NewWithSeed(seed).NumElements(0, 2).Fill(&in)
		if err := v1.Convert_v1_Root_To_v2_Root(&in, &out, nil); err != nil || !reflect.DeepEqual(plain(in), plain(out)) {
			log.Fatalf("seed %d: the JSON differs, with the error %v", seed, err)
		}
		if err := v1.Convert_v2_Root_To_v1_Root(&out, &back, nil); err != nil || !reflect.DeepEqual(in, back) {
			log.Fatalf("seed %d: the value does not come back, with the error %v", seed, err)
		}
	}
}
`

// TestDrawnTypes holds the promise that the output compiles, and keeps every value, on seeded types.
func TestDrawnTypes(t *testing.T) {
	d := &typeDrawer{Rand: rand.New(rand.NewPCG(1, 1))}
	var fields [2]string
	for i := range 300 {
		for side, goType := range d.draw(1 + i%5) {
			fields[side] += fmt.Sprintf("F%d %s `json:\"f%[1]d\"`\n", i, goType)
		}
	}
	dir := harness.TempModule(t, harness.Files{
		"v1/types.go": "// +k8s:conversion-gen=example.test/m/v2\npackage v1\n\nimport \"k8s.io/apimachinery/pkg/runtime\"\n\n" +
			"var localSchemeBuilder = &runtime.SchemeBuilder{}\n\n" + d.declarations[0].String() + "type Root struct {\n" + fields[0] + "}\n",
		"v2/types.go": "package v2\n\n" + d.declarations[1].String() + "type Root struct {\n" + fields[1] + "}\n",
		"main.go":     drawnProgram,
	})
	harness.Crdwright(t).In(dir, "conversion", "paths=./v1").MustRun(t)
	harness.Go.In(dir, "run", "-mod=mod", ".").MustRun(t)
}
