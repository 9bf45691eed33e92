package deepcopy

import (
	"bytes"
	"fmt"
	"go/format"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

var (
	leaves = strings.Split(`int;Name;Flat;Deep;Again;List;Dict;Ref;Pair;Tree;Stamp;Amount;Wrapped;NameAlias;RefAlias;FlatAlias;hidden;key;chain;forest;Off;`+
		`ByValue;ByPointer;OwnMap;promotes;Shape;Object;Widget;any;struct{};time.Time;*time.Location;metav1.Time;netip.Addr;url.URL;resource.Quantity;`+
		`sets.Set[string];k8sruntime.Object;k8sruntime.RawExtension;dep.Generated;dep.Open;val.T`, ";")
	wrappers = []string{
		"%s", "*%s", "[]%s", "map[string]%s", "[2]%s", "Box[%s]", "Vector[%s]", "map[NameAlias]%s", "struct{ A int; B %s `json:\"b\"` }",
	}
)

// samples returns a file with each leaf in each common wrapper, and with random nestings of all wrappers.
func samples(seed uint64) (source string, count int) {
	var types []string
	for _, leaf := range leaves {
		for _, wrapper := range wrappers[:5] {
			types = append(types, fmt.Sprintf(wrapper, leaf))
		}
	}
	r := rand.New(rand.NewPCG(seed, 0))
	for range 120 {
		t := leaves[r.IntN(len(leaves))]
		for range 2 + r.IntN(2) {
			t = fmt.Sprintf(wrappers[r.IntN(len(wrappers))], t)
		}
		types = append(types, t)
	}
	var decls, list strings.Builder
	for i, t := range types {
		fmt.Fprintf(&decls, "type Sample%d struct{ F %s }\n", i, t)
		fmt.Fprintf(&list, "Sample%d{},\n", i)
	}
	return `package zoo

import (
	"net/netip"
	"net/url"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8sruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"example.com/dep"
	"example.com/m/val"
)
` + decls.String() + "var Samples = []any{\n" + list.String() + "}\n", len(types)
}

func TestCopiesCompileAndShareNothing(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "zoo.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files := testmod.Files(archive)
	files["go.mod"] = "module example.com/m\n\ngo 1.26.0\n\nrequire example.com/dep v0.0.0\n\nreplace example.com/dep => ./dep\n\n" + testmod.Require
	source, count := samples(1)
	files["zoo/samples.go"] = source
	dir := testmod.FromFiles(t, files)

	diags := &diag.List{}
	p := project.Load(project.Options{Dir: dir, Patterns: []string{"./zoo"}, Config: &config.File{}}, diags)
	result := Generator.Run(gen.Request{Project: p, Diags: diags}, &marker.Marker{})
	for _, d := range diags.Sorted() {
		t.Errorf("%s: %s", d.Range, d.Message)
	}
	if len(result.Files) != 1 {
		t.Fatalf("got %d files, want 1", len(result.Files))
	}
	code := result.Files[0].Data
	if tidy, err := format.Source(code); err != nil || !bytes.Equal(tidy, code) {
		t.Errorf("the code is not as gofmt leaves it: %v", err)
	}
	testmod.Write(t, dir, map[string]string{"zoo/" + fileName: string(code)})

	check := exec.Command("go", "run", "-gcflags=example.com/m/...=-N -l", "./check")
	check.Dir = dir
	out, err := check.CombinedOutput()
	if want := fmt.Sprintln(count * 20); err != nil || string(out) != want {
		t.Errorf("the check printed %s(%v), want %s", out, err, want)
	}
}
