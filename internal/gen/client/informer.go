package client

import "github.com/crdwright/crdwright/internal/gen"

// informerFiles returns the package of one version's informers.
func (t *tree) informerFiles(v *groupVersion) (files []gen.File) {
	dir, kinds := informersDir+"/"+v.dir(), v.kindsThat((*kind).hasInformer)
	if len(kinds) == 0 {
		return nil
	}
	f := t.newFile(dir+"/interface.go", v, nil)
	f.wordSince(typedInformers, "Informer", "Typed${Kind}Informer", "${Kind}Informer")
	f.add("\n// Interface leads to the shared informers of ${apiVersion}.\ntype Interface interface {")
	f.forKinds(v, kinds, "${Kinds}() ${Informer}")
	f.addAccessorType("version")
	f.forKinds(v, kinds, "\nfunc (s *version) ${Kinds}() ${Informer} {\nreturn &${kind}Informer{s}\n}")
	for _, k := range kinds {
		files = append(files, t.informer(dir, v, k))
	}
	return append(files, f.done())
}

// addAccessorType ends the type Interface of a group or a version, and adds the struct that implements it.
func (f *file) addAccessorType(name string) {
	f.add(`}

		type ` + name + ` struct {
			factory          ${interfaces.SharedInformerFactory}
			namespace        string
			tweakListOptions ${interfaces.TweakListOptionsFunc}
		}

		// New returns the informers that a factory shares.
		func New(factory ${interfaces.SharedInformerFactory}, namespace string, tweakListOptions ${interfaces.TweakListOptionsFunc}) Interface {
			return &` + name + `{factory, namespace, tweakListOptions}
		}`)
}

func (t *tree) informer(dir string, v *groupVersion, k *kind) gen.File {
	f := t.newFile(dir+"/"+k.fileName(), v, k)
	f.words["params"], f.words["args"] = "client ${clientset.Interface}", "client"
	if k.namespaced {
		f.words["params"], f.words["args"] = "client ${clientset.Interface}, namespace string", "client, namespace"
	}
	f.words["resync"], f.words["tweak"] = "resyncPeriod ${time.Duration}", "tweakListOptions ${interfaces.TweakListOptionsFunc}"
	f.wordSince(informerOptions, "Options", "${interfaces.InformerOptions}", "${listwatch.Options}")
	f.wordSince(informerOptions, "WithOptions", "New${Kind}InformerWithOptions", "new${Kind}InformerWithOptions")
	f.add(`
		// ${Kind}Informer leads to the shared informer of ${Kind} objects, and to a lister that reads its cache.
		type ${Kind}Informer interface {
			Informer() ${cache.SharedIndexInformer}
			Lister() ${Lister}
		}

		// New${Kind}Informer returns an informer with a watch and a cache of its own. A factory shares those.
		func New${Kind}Informer(${params}, ${resync}, indexers ${cache.Indexers}) ${cache.SharedIndexInformer} {
			return NewFiltered${Kind}Informer(${args}, resyncPeriod, indexers, nil)
		}

		// NewFiltered${Kind}Informer is like New${Kind}Informer, and lets a function change the options of each request.
		func NewFiltered${Kind}Informer(${params}, ${resync}, indexers ${cache.Indexers}, ${tweak}) ${cache.SharedIndexInformer} {
			return ${WithOptions}(${args}, ${Options}{ResyncPeriod: resyncPeriod, Indexers: indexers, TweakListOptions: tweakListOptions})
		}

		// ${WithOptions} is like New${Kind}Informer, and takes every option.
		func ${WithOptions}(${params}, options ${Options}) ${cache.SharedIndexInformer} {
			typed := func() ${listwatch.Client}[*${List}] {
				return client.${GroupVersion}().${Kinds}(${namespaceArg})
			}
			resource := ${GVR}
			informer := ${listwatch.NewInformer}(client, typed, resource, new(${Object}), options)`)
	f.wordSince(typedInformers, "wrapped", "To${Kind}IndexInformer(informer)", "informer")
	f.add(`return ${wrapped}
		}

		type ${kind}Informer struct {
			*version
		}

		func (s *${kind}Informer) Informer() ${cache.SharedIndexInformer} {
			return s.factory.InformerFor(new(${Object}), s.create)
		}

		func (s *${kind}Informer) Lister() ${Lister} {
			return ${lister.New` + k.decl.Name + `Lister}(s.Informer().GetIndexer())
		}

		func (s *${kind}Informer) create(client ${clientset.Interface}, ${resync}) ${cache.SharedIndexInformer} {`)
	if k.namespaced {
		f.add("namespace := s.namespace")
	}
	f.add("return ${WithOptions}(${args}, ${listwatch.SharedOptions}(s.factory, resyncPeriod, s.tweakListOptions))\n}")
	f.addSince(typedInformers, typedInformer)
	return f.done()
}

const typedInformer = `
	// Typed${Kind}Informer is a ${Kind}Informer whose handlers and indexers can take a *${Kind}.
	type Typed${Kind}Informer interface {
		Informer() ${cache.SharedIndexInformer}
		TypedInformer() ${Kind}IndexInformer
		Lister() ${Lister}
	}

	// ${Kind}IndexInformer is an informer that knows the type of its objects.
	type ${Kind}IndexInformer ${cache.TypedSharedIndexInformer}[*${Object}]

	// ${Kind}HandlerFuncs handles the events of ${Kind} objects.
	type ${Kind}HandlerFuncs = ${cache.TypedResourceEventHandlerFuncs}[*${Object}]

	// ${Kind}DetailedHandlerFuncs is also told whether an object was in the first list.
	type ${Kind}DetailedHandlerFuncs = ${cache.TypedResourceEventHandlerDetailedFuncs}[*${Object}]

	// ${Kind}FilteringHandler passes on the events of some ${Kind} objects.
	type ${Kind}FilteringHandler = ${cache.TypedFilteringResourceEventHandler}[*${Object}]

	// ${Kind}Indexers holds the functions that index ${Kind} objects, by name.
	type ${Kind}Indexers = ${cache.TypedIndexers}[*${Object}]

	// Deleted${Kind} is what a handler learns of a deletion.
	type Deleted${Kind} = ${cache.DeletedObject}[*${Object}]

	// NewTyped${Kind}Informer is the typed form of New${Kind}Informer.
	func NewTyped${Kind}Informer(${params}, ${resync}, indexers ${Kind}Indexers) ${Kind}IndexInformer {
		return NewTypedFiltered${Kind}Informer(${args}, resyncPeriod, indexers, nil)
	}

	// NewTypedFiltered${Kind}Informer is the typed form of NewFiltered${Kind}Informer.
	func NewTypedFiltered${Kind}Informer(${params}, ${resync}, indexers ${Kind}Indexers, ${tweak}) ${Kind}IndexInformer {
		return To${Kind}IndexInformer(NewFiltered${Kind}Informer(${args}, resyncPeriod, ${cache.TypedIndexersToIndexers}(indexers), tweakListOptions))
	}

	// NewTyped${Kind}InformerWithOptions is the typed form of ${WithOptions}.
	func NewTyped${Kind}InformerWithOptions(${params}, options ${Options}) ${Kind}IndexInformer {
		return To${Kind}IndexInformer(${WithOptions}(${args}, options))
	}

	// To${Kind}IndexInformer returns the typed form of an informer, whose objects must be of the type *${Kind}.
	func To${Kind}IndexInformer(informer ${cache.SharedIndexInformer}) ${Kind}IndexInformer {
		if typed, ok := informer.(${Kind}IndexInformer); ok {
			return typed
		}
		return ${cache.NewTypedSharedIndexInformer}[*${Object}](informer)
	}

	// ToTyped${Kind}Informer returns the typed form of any ${Kind}Informer.
	func ToTyped${Kind}Informer(informer ${Kind}Informer) Typed${Kind}Informer {
		if typed, ok := informer.(Typed${Kind}Informer); ok {
			return typed
		}
		return ${kind}Wrapper{informer}
	}

	type ${kind}Wrapper struct {
		${Kind}Informer
	}

	func (w ${kind}Wrapper) TypedInformer() ${Kind}IndexInformer {
		return To${Kind}IndexInformer(w.Informer())
	}

	func (s *${kind}Informer) TypedInformer() ${Kind}IndexInformer {
		return To${Kind}IndexInformer(s.Informer())
	}`

// listWatch returns the package that builds the informer of any kind.
func (t *tree) listWatch() gen.File {
	f := t.newFile(informersDir+"/internal/listwatch/listwatch.go", nil, nil)
	f.wordSince(informerOptions, "Options", "= ${interfaces.InformerOptions}", `struct {
		ResyncPeriod     ${time.Duration}
		Indexers         ${cache.Indexers}
		TweakListOptions ${interfaces.TweakListOptionsFunc}
	}`)
	f.add(`
		// Options are those of one informer.
		type Options ${Options}

		// SharedOptions returns the options of an informer that a factory shares.
		func SharedOptions(factory ${interfaces.SharedInformerFactory}, resyncPeriod ${time.Duration}, tweakListOptions ${interfaces.TweakListOptionsFunc}) Options {
			options := Options{ResyncPeriod: resyncPeriod, TweakListOptions: tweakListOptions}
			options.Indexers = ${cache.Indexers}{${cache.NamespaceIndex}: ${cache.MetaNamespaceIndexFunc}}`)
	f.addSince(informerOptions, "options.InformerName = factory.InformerName()")
	f.add(`return options
		}

		// Client is the part of a typed client that an informer needs.
		type Client[List ${runtime.Object}] interface {
			List(${context.Context}, ${metav1.ListOptions}) (List, error)
			Watch(${context.Context}, ${metav1.ListOptions}) (${watch.Interface}, error)
		}

		// NewInformer returns an informer of a resource. It does not call client before it runs.
		func NewInformer[List ${runtime.Object}](
			clientset any, client func() Client[List], resource ${schema.GroupVersionResource}, example ${runtime.Object}, options Options,
		) ${cache.SharedIndexInformer} {
			tweaked := func(opts ${metav1.ListOptions}) ${metav1.ListOptions} {
				if options.TweakListOptions != nil {
					options.TweakListOptions(&opts)
				}
				return opts
			}
			source := new(${cache.ListWatch})
			source.ListWithContextFunc = func(ctx ${context.Context}, opts ${metav1.ListOptions}) (${runtime.Object}, error) {
				return client().List(ctx, tweaked(opts))
			}
			source.WatchFuncWithContext = func(ctx ${context.Context}, opts ${metav1.ListOptions}) (${watch.Interface}, error) {
				return client().Watch(ctx, tweaked(opts))
			}
			config := ${cache.SharedIndexInformerOptions}{ResyncPeriod: options.ResyncPeriod, Indexers: options.Indexers}`)
	f.addSince(informerOptions, "config.Identifier = options.InformerName.WithResource(resource)")
	f.wordSince(watchLists, "source", "${cache.ToListWatcherWithWatchListSemantics}(source, clientset)", "source")
	f.add("return ${cache.NewSharedIndexInformerWithOptions}(${source}, example, config)\n}")
	return f.done()
}
