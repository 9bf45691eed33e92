package locate

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/testmod"
)

var layouts = flag.Int("layouts", 40, "how many module layouts TestAgainstGoList generates")

// library returns the files of a module's version. The later version of each needs that of the one before it in the alphabet.
func library(name, version string) map[string]string {
	files := map[string]string{"go.mod": "module example.com/" + name + "\n\ngo 1.21\n", "p.go": "package " + name + "\n", "sub/p.go": "package sub\n"}
	if before := string(name[0] - 1); name != "a" && version == "v1.1.0" {
		files["go.mod"] += "\nrequire example.com/" + before + " v1.1.0\n"
		files["p.go"] += "\nimport _ \"example.com/" + before + "\"\n"
	}
	return files
}

// useProxy has the go command take the libraries from a folder, and returns their go.sum.
func useProxy(t *testing.T) (sums string) {
	proxy := t.TempDir()
	var all []string
	for _, name := range []string{"a", "b", "c"} {
		for _, version := range []string{"v1.0.0", "v1.1.0"} {
			var archive bytes.Buffer
			w := zip.NewWriter(&archive)
			for path, text := range library(name, version) {
				f, _ := w.Create("example.com/" + name + "@" + version + "/" + path)
				_, _ = f.Write([]byte(text))
			}
			if err := w.Close(); err != nil {
				t.Fatal(err)
			}
			testmod.Write(t, filepath.Join(proxy, "example.com", name, "@v"), map[string]string{
				version + ".zip": archive.String(), version + ".mod": library(name, version)["go.mod"],
				version + ".info": fmt.Sprintf(`{"Version":%q}`, version), "list": "v1.0.0\nv1.1.0\n",
			})
			all = append(all, "example.com/"+name+"@"+version)
		}
	}
	for name, value := range map[string]string{"GOPROXY": "file://" + filepath.ToSlash(proxy), "GOSUMDB": "off", "GOMODCACHE": t.TempDir(), "GOFLAGS": "-modcacherw", "GOWORK": "", "GONOPROXY": "none"} {
		t.Setenv(name, value)
	}
	out, err := goIn(t.TempDir(), append([]string{"mod", "download", "-json"}, all...)...)
	if err != nil {
		t.Fatal(out)
	}
	for modules := json.NewDecoder(strings.NewReader(out)); modules.More(); {
		var m struct{ Path, Version, Sum, GoModSum string }
		if err := modules.Decode(&m); err != nil {
			t.Fatal(err)
		}
		sums += fmt.Sprintf("%s %s %s\n%[1]s %[2]s/go.mod %[4]s\n", m.Path, m.Version, m.Sum, m.GoModSum)
	}
	return sums
}

func goIn(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return stderr.String(), err
	}
	return string(out), nil
}

// generateLayout writes a module that imports the libraries, and takes it through random steps, which it returns.
func generateLayout(t *testing.T, r *rand.Rand, sums string) (dir string, steps []string) {
	root := t.TempDir()
	dir = filepath.Join(root, "m")
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	goMod := "module example.com/m\n\ngo " + pick("1.26.0", "1.26.0", "1.21", "1.16") + "\n"
	for i, name := range []string{"a", "b", "c"} {
		goMod += "require example.com/" + name + " " + []string{"v1.1.0", pick("v1.0.0", "v1.1.0"), "v1.0.0"}[i] + "\n"
		testmod.Write(t, filepath.Join(root, name), library(name, pick("v1.0.0", "v1.1.0")))
	}
	testmod.Write(t, dir, map[string]string{"go.mod": goMod, "go.sum": sums, "api/p.go": "package api\n\nimport (\n_ \"example.com/a/sub\"\n_ \"example.com/b\"\n_ \"example.com/c\"\n)\n"})
	for range r.IntN(5) {
		name := pick("a", "b", "c")
		lib, version := "example.com/"+name, pick("v1.0.0", "v1.1.0")
		step := pick("mod vendor", "mod vendor", "mod edit -require="+lib+"@"+version, "mod edit -require="+lib+"@"+version, "mod edit -exclude="+lib+"@"+version,
			"mod edit -replace="+lib+"=../"+name, "mod edit -replace="+lib+"@"+version+"=../"+name, "mod edit -replace="+lib+"="+lib+"@"+version,
			"work init . ../"+name, "work vendor", "require "+lib+" "+version, "forget the vendor list")
		switch steps = append(steps, step); {
		case strings.HasPrefix(step, "require"):
			text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
			testmod.Write(t, dir, map[string]string{"go.mod": string(text) + step + "\n"})
		case strings.HasPrefix(step, "forget"):
			_ = os.Remove(filepath.Join(dir, "vendor", "modules.txt"))
		default:
			// A step that fails leaves a layout too.
			_, _ = goIn(dir, strings.Fields(step)...)
		}
	}
	return dir, append([]string{goMod}, steps...)
}

// Each package is found in the folder in which a build finds it, and a module that does not build is refused.
func TestAgainstGoList(t *testing.T) {
	sums := useProxy(t)
	outcomes := map[bool]int{}
	for seed := range uint64(*layouts) {
		r := rand.New(rand.NewPCG(seed, 0))
		t.Setenv("GOFLAGS", "-modcacherw")
		t.Setenv("GOWORK", "")
		dir, steps := generateLayout(t, r, sums)
		t.Setenv("GOFLAGS", "-modcacherw "+[]string{"", "", "", "", "-mod=mod", "-mod=readonly", "-mod=vendor"}[r.IntN(7)])
		t.Setenv("GOWORK", []string{"", "", "off"}[r.IntN(3)])
		paths := []string{"example.com/a/sub", "example.com/b", "example.com/c"}
		// Ours comes first, because under -mod=mod the go command repairs go.mod.
		got, err := findAll(dir, paths)
		listed, listErr := goIn(dir, "list", "-deps", "-f", "{{.ImportPath}} {{.Dir}}", "./api")
		outcomes[listErr == nil]++
		missing := false
		for _, line := range got {
			missing = missing || listErr == nil && !strings.Contains(listed, line+"\n")
		}
		if (err == nil) != (listErr == nil) || missing {
			t.Errorf("seed %d, GOFLAGS=%s GOWORK=%s, after\n%s\ngot %q, %v\ngo list: %s", seed, os.Getenv("GOFLAGS"), os.Getenv("GOWORK"), strings.Join(steps, "\n"), got, err, listed)
		}
	}
	t.Logf("%d layouts build, and %d do not", outcomes[true], outcomes[false])
	if outcomes[true] == 0 || outcomes[false] == 0 {
		t.Error("the layouts do not cover both outcomes")
	}
}

// findAll does what the loader does, and returns each path with its folder.
func findAll(dir string, paths []string) (found []string, err error) {
	f, err := New(dir)
	if err != nil {
		return nil, err
	}
	r, err := f.Resolver(dir)
	if err != nil {
		return nil, err
	}
	if err := r.Check([]string{"example.com/m/api"}); err != nil {
		return nil, err
	}
	for _, path := range paths {
		pkg, err := r.Find(path, func() []string { return paths })
		if err != nil {
			return nil, err
		}
		found = append(found, path+" "+pkg.Dir)
	}
	return found, nil
}

func FuzzExceeds(f *testing.F) {
	f.Add("require (\n\texample.com/a v1.0.0 // indirect\n)\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !exceeds(text+"\nrequire \"example.com/a\" v1.1.0// why\r\n", map[string]string{"example.com/a": "v1.0.0"}, "1.26") {
			t.Error("the last line was missed")
		}
	})
}
