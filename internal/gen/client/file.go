package client

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// libraries holds the import paths of the packages that generated code uses, by the names that its text gives them.
var libraries = map[string]string{
	"context": "context", "errors": "errors", "fmt": "fmt", "http": "net/http", "json": "encoding/json",
	"maps": "maps", "reflect": "reflect", "strings": "strings", "sync": "sync", "time": "time",

	"apierrors":  "k8s.io/apimachinery/pkg/api/errors",
	"labels":     "k8s.io/apimachinery/pkg/labels",
	"meta":       "k8s.io/apimachinery/pkg/api/meta",
	"metav1":     "k8s.io/apimachinery/pkg/apis/meta/v1",
	"runtime":    "k8s.io/apimachinery/pkg/runtime",
	"schema":     "k8s.io/apimachinery/pkg/runtime/schema",
	"serializer": "k8s.io/apimachinery/pkg/runtime/serializer",
	"sharding":   "k8s.io/apimachinery/pkg/sharding",
	"types":      "k8s.io/apimachinery/pkg/types",
	"wait":       "k8s.io/apimachinery/pkg/util/wait",
	"watch":      "k8s.io/apimachinery/pkg/watch",

	"apply":         "k8s.io/client-go/util/apply",
	"cache":         "k8s.io/client-go/tools/cache",
	"discovery":     "k8s.io/client-go/discovery",
	"fakediscovery": "k8s.io/client-go/discovery/fake",
	"flowcontrol":   "k8s.io/client-go/util/flowcontrol",
	"gentype":       "k8s.io/client-go/gentype",
	"listers":       "k8s.io/client-go/listers",
	"rest":          "k8s.io/client-go/rest",
	"testing":       "k8s.io/client-go/testing",
}

// libraryNames is libraries the other way round.
var libraryNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for name, importPath := range libraries {
		names[importPath] = name
	}
	return names
})

// locals are the variables and unexported declarations of generated code, which no import may be named after.
var locals = strings.Fields(`a action c client clientset codecs config cs ctx data dst err example f factory g group httpClient indexer
	indexers informer items list listOpts name namespace ns obj objects ok option options opts pt request resource resources result
	resyncPeriod s src stopCh store subresources t tracker tweakListOptions typed version w`)

// A file is a Go file that is being written from text with placeholders.
//
// ${metav1.ListOptions} is a name of a package, which is imported as needed. The package is one of libraries or of packages.
// ${Kind}, which has no dot, is one of words, whose text may have placeholders again.
type file struct {
	*gowrite.File
	tree            *tree
	name            string
	packages, words map[string]string
}

// newFile starts a file, whose name is relative to the tree. v and k are the version and the kind that it is about, and may be nil.
func (t *tree) newFile(name string, v *groupVersion, k *kind) *file {
	importPath := t.path + "/" + path.Dir(name)
	f := &file{File: gowrite.New(gowrite.PackageName(path.Base(importPath)), importPath), tree: t, name: name, words: map[string]string{}}
	f.packages = map[string]string{
		"clientset":  t.path + "/" + t.clientsetDir,
		"scheme":     t.path + "/" + t.clientsetDir + "/scheme",
		"builders":   t.path + "/" + buildersDir,
		"interfaces": t.path + "/" + informersDir + "/internalinterfaces",
		"listwatch":  t.path + "/" + informersDir + "/internal/listwatch",
	}
	f.Taken = func(name string) bool {
		return gowrite.IsPredeclared(name) || slices.Contains(locals, name) || name == "scheme" && path.Base(importPath) == "fake" ||
			v != nil && slices.ContainsFunc(v.kinds, func(k *kind) bool { return strings.EqualFold(k.plural, name) })
	}
	f.Preferred = libraryNames()
	f.Bare = func(importPath, name string) bool {
		return libraries[name] == importPath && path.Base(importPath) == name
	}
	f.about(v, k)
	return f
}

// about sets the placeholders of a version and of a kind, which may be nil.
func (f *file) about(v *groupVersion, k *kind) {
	if v == nil {
		return
	}
	t, w := f.tree, f.words
	f.packages["api"] = v.pkg.Path
	f.packages["typed"] = t.path + "/" + t.typedDir(v)
	f.packages["fake"] = f.packages["typed"] + "/fake"
	f.packages["lister"] = t.path + "/" + listersDir + "/" + v.dir()
	f.packages["group"] = t.path + "/" + informersDir + "/" + v.groupDir
	f.packages["version"] = t.path + "/" + informersDir + "/" + v.dir()
	w["Group"], w["Version"], w["apiVersion"] = v.goGroup, v.goVersion, v.group+"/"+v.version
	w["GroupVersion"] = v.goName()
	w["GroupInterface"] = "${typed." + v.goName() + "Interface}"
	w["group"] = strconv.Quote(v.group)
	w["groupAndVersion"] = fmt.Sprintf("Group: %q, Version: %q", v.group, v.version)
	if k == nil {
		return
	}
	name := k.decl.Name
	w["Kind"], w["kind"], w["Kinds"], w["kinds"] = name, naming.LowerFirst(name), k.plural, k.private()
	w["Object"], w["List"], w["Builder"] = "${api."+name+"}", "${api."+name+"List}", f.builderOf(k.decl)
	w["KindInterface"], w["Lister"] = "${typed."+name+"Interface}", "${lister."+name+"Lister}"
	w["resource"] = strconv.Quote(k.resource)
	w["GVR"] = "${schema.GroupVersionResource}{${groupAndVersion}, Resource: ${resource}}"
	w["GVK"] = `${schema.GroupVersionKind}{${groupAndVersion}, Kind: "${Kind}"}`
	w["namespaceParam"], w["namespaceArg"], w["namespace"] = "", "", `""`
	if k.namespaced {
		w["namespaceParam"], w["namespaceArg"], w["namespace"] = "namespace string", "namespace", "namespace"
	}
}

// builderOf returns the placeholder for the apply configuration of a type.
func (f *file) builderOf(d *model.Decl) string {
	return "${" + f.tree.builders[d.ID()] + "." + d.Name + "ApplyConfiguration}"
}

// add adds lines of text.
func (f *file) add(text string) { f.Linef("%s", f.expand(text)) }

// addSince adds lines for a release of client-go and the later ones.
func (f *file) addSince(first release, text string) {
	if f.tree.clientGo >= first {
		f.add(text)
	}
}

// wordSince defines a word that changed in a release of client-go.
func (f *file) wordSince(first release, word, now, before string) {
	f.words[word] = before
	if f.tree.clientGo >= first {
		f.words[word] = now
	}
}

// forVersions adds lines for each version of the tree.
func (f *file) forVersions(text string) {
	for _, v := range f.tree.versions {
		f.about(v, nil)
		f.add(text)
	}
}

// forKinds adds lines for some kinds of a version.
func (f *file) forKinds(v *groupVersion, kinds []*kind, text string) {
	for _, k := range kinds {
		f.about(v, k)
		f.add(text)
	}
}

func (f *file) expand(text string) string {
	return os.Expand(text, func(key string) string {
		dot := strings.LastIndexByte(key, '.')
		if dot < 0 {
			return f.expand(f.words[key])
		}
		importPath := key[:dot]
		if known := libraries[importPath] + f.packages[importPath]; known != "" {
			importPath = known
		}
		return f.Qualify(importPath, key[dot+1:])
	})
}

func (f *file) done() gen.File {
	return gen.File{Name: filepath.FromSlash(f.name), Data: f.Bytes(f.tree.preamble)}
}

// docFile returns the file with a package's comment, which continues "Package NAME".
func (t *tree) docFile(dir, comment string) gen.File {
	data := fmt.Appendf(nil, "%s// Package %s %s\npackage %[2]s\n", t.preamble, gowrite.PackageName(path.Base(dir)), comment)
	return gen.File{Name: filepath.FromSlash(dir + "/doc.go"), Data: data}
}
