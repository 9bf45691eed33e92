package client

import (
	"slices"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/naming"
)

// factoryFiles returns the files of the informers that belong to no single version.
func (t *tree) factoryFiles() []gen.File {
	var groups [][]*groupVersion
	for _, v := range t.versions {
		if !slices.ContainsFunc(v.kinds, (*kind).hasInformer) {
			continue
		}
		i := slices.IndexFunc(groups, func(versions []*groupVersion) bool { return versions[0].goGroup == v.goGroup })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], v)
	}
	if len(groups) == 0 {
		return nil
	}
	files := []gen.File{t.factory(groups), t.genericInformer(), t.factoryInterfaces(), t.listWatch()}
	for _, versions := range groups {
		files = append(files, t.groupInformers(versions))
	}
	return files
}

func (t *tree) groupInformers(versions []*groupVersion) gen.File {
	f := t.newFile(informersDir+"/"+versions[0].groupDir+"/interface.go", versions[0], nil)
	f.add("\n// Interface leads to the shared informers of each version of the group ${group}.\ntype Interface interface {")
	for _, v := range versions {
		f.about(v, nil)
		f.add("${Version}() ${version.Interface}")
	}
	f.addAccessorType("group")
	for _, v := range versions {
		f.about(v, nil)
		f.add("\nfunc (g *group) ${Version}() ${version.Interface} {\nreturn ${version.New}(g.factory, g.namespace, g.tweakListOptions)\n}")
	}
	return f.done()
}

func (t *tree) factoryInterfaces() gen.File {
	f := t.newFile(informersDir+"/internalinterfaces/factory_interfaces.go", nil, nil)
	f.add(`
		// NewInformerFunc builds an informer from a clientset and a resync period.
		type NewInformerFunc func(${clientset.Interface}, ${time.Duration}) ${cache.SharedIndexInformer}

		// TweakListOptionsFunc changes the options of an informer's requests.
		type TweakListOptionsFunc func(*${metav1.ListOptions})

		// SharedInformerFactory is the part of the factory that the packages below it use.
		type SharedInformerFactory interface {
			// Start runs the informers that have been asked for and do not run yet, until stopCh is closed.
			Start(stopCh <-chan struct{})
			// InformerFor returns the informer for the type of obj. The first call builds it with newFunc.
			InformerFor(obj ${runtime.Object}, newFunc NewInformerFunc) ${cache.SharedIndexInformer}`)
	f.addSince(informerOptions, `// InformerName returns the name under which the informers publish metrics, or nil.
			InformerName() *${cache.InformerName}
		}

		// InformerOptions are the options of one informer. Each may be left out.
		type InformerOptions struct {
			ResyncPeriod     ${time.Duration}
			Indexers         ${cache.Indexers}
			InformerName     *${cache.InformerName}
			TweakListOptions TweakListOptionsFunc`)
	f.add("}")
	return f.done()
}

func (t *tree) genericInformer() gen.File {
	f := t.newFile(informersDir+"/generic.go", nil, nil)
	f.add(`
		// GenericInformer leads to the shared informer of a resource that is chosen at run time.
		type GenericInformer interface {
			Informer() ${cache.SharedIndexInformer}
			Lister() ${cache.GenericLister}
		}

		type genericInformer struct {
			informer ${cache.SharedIndexInformer}
			resource ${schema.GroupResource}
		}

		func (g genericInformer) Informer() ${cache.SharedIndexInformer} {
			return g.informer
		}

		func (g genericInformer) Lister() ${cache.GenericLister} {
			return ${cache.NewGenericLister}(g.informer.GetIndexer(), g.resource)
		}

		func (f *sharedInformerFactory) ForResource(resource ${schema.GroupVersionResource}) (GenericInformer, error) {
			result := genericInformer{resource: resource.GroupResource()}
			switch resource {`)
	for _, v := range t.versions {
		f.forKinds(v, v.kindsThat((*kind).hasInformer), "case ${GVR}:\nresult.informer = f.${Group}().${Version}().${Kinds}().Informer()")
	}
	f.add(`default:
				return nil, ${fmt.Errorf}("no informer found for %v", resource)
			}
			return result, nil
		}`)
	return f.done()
}

func (t *tree) factory(groups [][]*groupVersion) gen.File {
	f := t.newFile(informersDir+"/factory.go", nil, nil)
	f.add(`
		// SharedInformerFactory keeps one informer for each kind. Ask it for the informers that you need, and then start it.
		type SharedInformerFactory interface {
			${interfaces.SharedInformerFactory}

			// WaitForCacheSync waits until each running informer has its first list or stopCh is closed, and says which have.
			WaitForCacheSync(stopCh <-chan struct{}) map[${reflect.Type}]bool`)
	f.addSince(informerOptions, `// WaitForCacheSyncWithContext is like WaitForCacheSync, and gives up when ctx ends.
			WaitForCacheSyncWithContext(ctx ${context.Context}) ${cache.SyncResult}
			// StartWithContext is like Start, and runs the informers until ctx ends.
			StartWithContext(ctx ${context.Context})`)
	f.add(`// Shutdown lets no more informers start, and waits for the others. It does not stop them.
			Shutdown()
			// ForResource returns the informer of a resource, or an error if the factory has none.
			ForResource(resource ${schema.GroupVersionResource}) (GenericInformer, error)
`)
	for _, versions := range groups {
		f.about(versions[0], nil)
		f.add("${Group}() ${group.Interface}")
	}
	f.add("}")
	f.addFactoryOptions()
	f.addFactoryMethods()
	for _, versions := range groups {
		f.about(versions[0], nil)
		f.add("\nfunc (f *sharedInformerFactory) ${Group}() ${group.Interface} {\nreturn ${group.New}(f, f.namespace, f.tweakListOptions)\n}")
	}
	return f.done()
}

// A factoryOption is an option that sets the field of its name.
type factoryOption struct {
	since                release
	name, typeName, does string
}

var factoryOptions = []factoryOption{
	{oldest, "namespace", "string", "limits the informers of namespaced kinds to one namespace"},
	{oldest, "tweakListOptions", "${interfaces.TweakListOptionsFunc}", "changes the options of every request, as to add a selector"},
	{oldest, "transform", "${cache.TransformFunc}", "changes each object before it is cached"},
	{informerOptions, "informerName", "*${cache.InformerName}", "names the informers in metrics. Shutdown releases the name"},
	{shards, "shardSelector", "${sharding.Selector}", "limits the informers to one shard of the objects"},
}

func (f *file) addFactoryOptions() {
	f.add(`
		type sharedInformerFactory struct {
			client        ${clientset.Interface}
			defaultResync ${time.Duration}
			customResync  map[${reflect.Type}]${time.Duration}`)
	for _, o := range factoryOptions {
		f.addSince(o.since, "\n"+o.name+" "+o.typeName)
	}
	f.add(`
			running ${sync.WaitGroup}

			// mu guards the fields below it.
			mu         ${sync.Mutex}
			informers  map[${reflect.Type}]${cache.SharedIndexInformer}
			started    map[${reflect.Type}]${cache.SharedIndexInformer}
			isShutDown bool
		}

		// SharedInformerOption is an option of NewSharedInformerFactoryWithOptions.
		type SharedInformerOption func(*sharedInformerFactory) *sharedInformerFactory

		// WithCustomResyncConfig gives the kinds of some objects a resync period of their own.
		func WithCustomResyncConfig(periods map[${metav1.Object}]${time.Duration}) SharedInformerOption {
			return func(f *sharedInformerFactory) *sharedInformerFactory {
				for obj, period := range periods {
					f.customResync[${reflect.TypeOf}(obj)] = period
				}
				return f
			}
		}`)
	for _, o := range factoryOptions {
		f.words["Option"], f.words["option"], f.words["Type"] = "With"+naming.UpperFirst(o.name), o.name, o.typeName
		f.addSince(o.since, `
			// ${Option} `+o.does+`.
			func ${Option}(${option} ${Type}) SharedInformerOption {
				return func(f *sharedInformerFactory) *sharedInformerFactory {
					f.${option} = ${option}
					return f
				}
			}`)
	}
	f.add(`
		// NewSharedInformerFactory returns a factory for all namespaces.
		func NewSharedInformerFactory(client ${clientset.Interface}, defaultResync ${time.Duration}) SharedInformerFactory {
			return NewSharedInformerFactoryWithOptions(client, defaultResync)
		}

		// NewFilteredSharedInformerFactory returns a factory with the options WithNamespace and WithTweakListOptions.
		func NewFilteredSharedInformerFactory(
			client ${clientset.Interface}, defaultResync ${time.Duration}, namespace string, tweakListOptions ${interfaces.TweakListOptionsFunc},
		) SharedInformerFactory {
			return NewSharedInformerFactoryWithOptions(client, defaultResync, WithNamespace(namespace), WithTweakListOptions(tweakListOptions))
		}

		// NewSharedInformerFactoryWithOptions returns a factory with options.
		func NewSharedInformerFactoryWithOptions(client ${clientset.Interface}, defaultResync ${time.Duration}, options ...SharedInformerOption) SharedInformerFactory {
			f := &sharedInformerFactory{client: client, defaultResync: defaultResync}
			f.customResync = map[${reflect.Type}]${time.Duration}{}
			f.informers = map[${reflect.Type}]${cache.SharedIndexInformer}{}
			f.started = map[${reflect.Type}]${cache.SharedIndexInformer}{}
			for _, option := range options {
				f = option(f)
			}
			return f
		}`)
}

func (f *file) addFactoryMethods() {
	f.add(`
		func (f *sharedInformerFactory) InformerFor(obj ${runtime.Object}, newFunc ${interfaces.NewInformerFunc}) ${cache.SharedIndexInformer} {
			f.mu.Lock()
			defer f.mu.Unlock()
			t := ${reflect.TypeOf}(obj)
			if f.informers[t] == nil {
				resyncPeriod := f.defaultResync
				if custom, ok := f.customResync[t]; ok {
					resyncPeriod = custom
				}
				informer := newFunc(f.client, resyncPeriod)
				// A setter fails only on an informer that runs already.
				if f.transform != nil {
					_ = informer.SetTransform(f.transform)
				}`)
	f.addSince(shards, "if f.shardSelector != nil {\ninformer.SetShardSelector(f.shardSelector)\n}")
	f.add(`f.informers[t] = informer
			}
			return f.informers[t]
		}

		func (f *sharedInformerFactory) Start(stopCh <-chan struct{}) {
			f.StartWithContext(${wait.ContextForChannel}(stopCh))
		}

		func (f *sharedInformerFactory) StartWithContext(ctx ${context.Context}) {
			f.mu.Lock()
			defer f.mu.Unlock()
			for t, informer := range f.informers {
				if f.isShutDown || f.started[t] != nil {
					continue
				}
				f.started[t] = informer
				f.running.Add(1)
				go func() {
					defer f.running.Done()
					informer.RunWithContext(ctx)
				}()
			}
		}

		func (f *sharedInformerFactory) Shutdown() {
			f.mu.Lock()
			f.isShutDown = true
			f.mu.Unlock()
			f.running.Wait()`)
	f.addSince(informerOptions, "f.informerName.Release()")
	f.wordSince(informerOptions, "await", `${cache.WaitFor}(ctx, "", informer.HasSyncedChecker())`, "${cache.WaitForCacheSync}(ctx.Done(), informer.HasSynced)")
	f.add(`}

		func (f *sharedInformerFactory) WaitForCacheSync(stopCh <-chan struct{}) map[${reflect.Type}]bool {
			return f.awaitSync(${wait.ContextForChannel}(stopCh))
		}

		func (f *sharedInformerFactory) awaitSync(ctx ${context.Context}) map[${reflect.Type}]bool {
			f.mu.Lock()
			started := ${maps.Clone}(f.started)
			f.mu.Unlock()
			synced := map[${reflect.Type}]bool{}
			for t, informer := range started {
				synced[t] = ${await} || informer.HasSynced()
			}
			return synced
		}`)
	f.addSince(informerOptions, `
		func (f *sharedInformerFactory) WaitForCacheSyncWithContext(ctx ${context.Context}) ${cache.SyncResult} {
			result := ${cache.SyncResult}{Synced: f.awaitSync(ctx)}
			for _, ok := range result.Synced {
				if !ok {
					result.Err = ${context.Cause}(ctx)
				}
			}
			return result
		}

		func (f *sharedInformerFactory) InformerName() *${cache.InformerName} {
			return f.informerName
		}`)
}
