package client

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/gen"
)

// kindsThat returns the kinds of a version that pass a test.
func (v *groupVersion) kindsThat(passes func(*kind) bool) []*kind {
	return slices.DeleteFunc(slices.Clone(v.kinds), func(k *kind) bool { return !passes(k) })
}

// listerFiles returns the package of one version's listers.
func (t *tree) listerFiles(v *groupVersion) (files []gen.File) {
	dir := listersDir + "/" + v.dir()
	expansions := t.newFile(dir+"/expansion_generated.go", v, nil)
	for _, k := range v.kindsThat((*kind).hasLister) {
		files = append(files, t.lister(dir, v, k))
		if t.hasExpansion(dir, k) {
			continue
		}
		expansions.about(v, k)
		expansions.add(`
			// ${Kind}ListerExpansion can be declared by hand in ` + strings.ToLower(k.decl.Name) + `_expansion.go, to add methods to ${Kind}Lister.
			type ${Kind}ListerExpansion interface{}`)
		if k.namespaced {
			expansions.add(`
				// ${Kind}NamespaceListerExpansion is the same for ${Kind}NamespaceLister.
				type ${Kind}NamespaceListerExpansion interface{}`)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return append(files, expansions.done())
}

func (t *tree) lister(dir string, v *groupVersion, k *kind) gen.File {
	f := t.newFile(dir+"/"+k.fileName(), v, k)
	f.words["list"] = "List(selector ${labels.Selector}) ([]*${Object}, error)"
	f.words["get"] = "Get(name string) (*${Object}, error)"
	f.words["getOrNarrow"] = "${get}"
	if k.namespaced {
		f.words["getOrNarrow"] = "${Kinds}(namespace string) ${Kind}NamespaceLister"
	}
	f.add(`
		// ${Kind}Lister reads ${Kind} objects from a cache. They are shared, so copy one before you change it.
		type ${Kind}Lister interface {
			${list}
			${getOrNarrow}
			${Kind}ListerExpansion
		}

		type ${kind}Lister struct {
			${listers.ResourceIndexer}[*${Object}]
		}

		// New${Kind}Lister returns a lister that reads from indexer.
		func New${Kind}Lister(indexer ${cache.Indexer}) ${Kind}Lister {
			resource := ${schema.GroupResource}{Group: ${group}, Resource: "` + strings.ToLower(k.decl.Name) + `"}
			return &${kind}Lister{${listers.New}[*${Object}](indexer, resource)}
		}`)
	if k.namespaced {
		f.add(`
			func (s *${kind}Lister) ${Kinds}(namespace string) ${Kind}NamespaceLister {
				return ${kind}NamespaceLister{${listers.NewNamespaced}(s.ResourceIndexer, namespace)}
			}

			// ${Kind}NamespaceLister is a ${Kind}Lister for one namespace.
			type ${Kind}NamespaceLister interface {
				${list}
				${get}
				${Kind}NamespaceListerExpansion
			}

			type ${kind}NamespaceLister struct {
				${listers.ResourceIndexer}[*${Object}]
			}`)
	}
	return f.done()
}
