package harness

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

// CodeGeneratorRelease is the release of k8s.io/code-generator that matches this module's client-go.
const CodeGeneratorRelease = "v0.37.2"

// A ClientRun is one set of clients, which go to pkg/client in a module.
type ClientRun struct {
	Dir, Release string
	// Packages have kinds with clients. Siblings have only structs that get apply configurations.
	Packages, Siblings []string
	Applies            bool
	// PeersOut is the directory in which the peers write, if that is not pkg/client.
	PeersOut string
}

// ClientCorpus returns the real APIs that use +genclient.
func ClientCorpus() []API {
	return slices.DeleteFunc(Corpus(), func(a API) bool { return a.Name == "clusterapi" })
}

// ClientRun returns the run for an API, in a copy of its module that requires client-go.
func (a API) ClientRun(t testing.TB) ClientRun {
	t.Helper()
	run := ClientRun{Dir: CopyDir(t, a.Dir(t)), Release: CodeGeneratorRelease}
	Go.In(run.Dir, "get", "k8s.io/client-go/kubernetes@"+run.Release).MustRun(t)
	list := Go.In(run.Dir, "list", "-mod=mod", "-f", "{{.ImportPath}} {{.Dir}}").With(a.Packages(t)...)
	for line := range strings.Lines(list.MustRun(t).Stdout) {
		importPath, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		sources, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		isTagged := slices.ContainsFunc(sources, func(source string) bool {
			text, _ := os.ReadFile(source)
			return strings.Contains(string(text), "// +genclient")
		})
		if isTagged {
			run.Packages = append(run.Packages, importPath)
		} else if strings.HasPrefix(path.Base(importPath), "v1") && !strings.Contains(importPath, "/config/") {
			run.Siblings = append(run.Siblings, importPath)
		}
	}
	return run
}

// ModulePath returns the path of the module in a folder.
func ModulePath(t testing.TB, dir string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	must(t, err)
	return modfile.ModulePath(text)
}

// ClientPath returns the import path of pkg/client in a module.
func ClientPath(t testing.TB, dir string) string {
	t.Helper()
	return ModulePath(t, dir) + "/pkg/client"
}

// Ours runs crdwright.
func (r ClientRun) Ours(t testing.TB) Result {
	t.Helper()
	option := "client"
	if r.Applies {
		option += ":applyConfigurations=true"
	}
	return Crdwright(t).In(r.Dir, option, "paths="+strings.Join(slices.Concat(r.Packages, r.Siblings), ";")).MustRun(t)
}

// Peers runs the tools of kube_codegen.sh's gen_client in turn. The result has the sum of their times, and the least of their peaks.
func (r ClientRun) Peers(t testing.TB) (total Result) {
	t.Helper()
	below := cmp.Or(r.PeersOut, "pkg/client")
	out := ModulePath(t, r.Dir) + "/" + below
	run := func(tool, dir string, args ...string) {
		result := CodeGenerator(t, r.Release, tool).In(r.Dir, "--output-dir", below+"/"+dir, "--output-pkg", out+"/"+dir).With(args...).MustRun(t)
		total.Wall, total.CPU = total.Wall+result.Wall, total.CPU+result.CPU
		if total.PeakRSS == 0 || result.PeakRSS < total.PeakRSS {
			total.PeakRSS = result.PeakRSS
		}
	}
	clientArgs := []string{"--clientset-name", "versioned", "--input-base", "", "--input", strings.Join(r.Packages, ",")}
	if r.Applies {
		run("applyconfiguration-gen", "applyconfiguration", slices.Concat(r.Packages, r.Siblings)...)
		clientArgs = append(clientArgs, "--apply-configuration-package", out+"/applyconfiguration")
	}
	run("client-gen", "clientset", clientArgs...)
	run("lister-gen", "listers", r.Packages...)
	run("informer-gen", "informers", append([]string{"--versioned-clientset-package", out + "/clientset/versioned", "--listers-package", out + "/listers"}, r.Packages...)...)
	return total
}

// CodeGenerator returns a tool of k8s.io/code-generator, or openapi-gen. Those of a release are built once, and stay in .cache/bin.
func CodeGenerator(t testing.TB, release, name string) Tool {
	t.Helper()
	bin := Root(t, ".cache", "bin", "code-generator-"+release)
	tool := filepath.Join(bin, name)
	if _, err := os.Stat(tool); err != nil {
		dir, command := t.TempDir(), "k8s.io/code-generator/cmd/"+name
		if name == "openapi-gen" {
			command = "k8s.io/kube-openapi/cmd/" + name
		}
		Files{"go.mod": "module peer.test\n\ngo 1.26.0\n\nrequire k8s.io/code-generator " + release + "\n"}.Write(t, dir)
		Go.In(dir, "build", "-mod=mod", "-o", tool, command).MustRun(t)
	}
	return Tool(tool)
}

// Source returns a writable copy of the module of a real API, at the version that the corpus pins.
func (a API) Source(t testing.TB) string {
	t.Helper()
	dir := Go.In(a.Dir(t), "list", "-f", "{{.Module.Dir}}", a.Packages(t)[0]).MustRun(t).Stdout
	dir = CopyDir(t, strings.TrimSpace(dir))
	// A workspace names other modules of the repository, which a module's archive lacks.
	must(t, os.RemoveAll(filepath.Join(dir, "go.work")))
	return dir
}

// FoldersWith returns the folders below a module's root, each as ./PATH, that hold a file with a name.
func FoldersWith(t testing.TB, dir, name string) (folders []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, err error) error {
		if path.Base(file) == name {
			folders = append(folders, "./"+path.Dir(file))
		}
		return err
	}))
	return folders
}
