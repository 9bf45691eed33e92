package client

import "github.com/crdwright/crdwright/internal/gen"

// fakeFiles returns the package of one version's fake clients.
func (t *tree) fakeFiles(v *groupVersion) []gen.File {
	dir := t.typedDir(v) + "/fake"
	f := t.newFile(dir+"/fake_"+v.groupDir+"_client.go", v, nil)
	f.add(`
		// Fake${GroupVersion} has the fake clients of ${apiVersion}.
		type Fake${GroupVersion} struct {
			*${testing.Fake}
		}

		// RESTClient returns a nil client, since a fake sends no request.
		func (c *Fake${GroupVersion}) RESTClient() ${rest.Interface} {
			return (*${rest.RESTClient})(nil)
		}`)
	f.forKinds(v, v.kinds, `
		// ${Kinds} returns the fake client of ${Kind} objects.
		func (c *Fake${GroupVersion}) ${Kinds}(${namespaceParam}) ${KindInterface} {
			return newFake${Kinds}(c, ${namespace})
		}`)
	files := []gen.File{t.docFile(dir, "has the fake clients of "+v.group+"/"+v.version+"."), f.done()}
	for _, k := range v.kinds {
		files = append(files, t.fakeKindClient(dir, v, k))
	}
	return files
}

func (t *tree) fakeKindClient(dir string, v *groupVersion, k *kind) gen.File {
	f := t.newFile(dir+"/"+k.fakeFileName(), v, k)
	suffix, arguments := k.genericType()
	f.add(`
		type fake${Kinds} struct {
			*${gentype.FakeClient` + suffix + `}` + arguments + `
			Fake *Fake${GroupVersion}
		}

		func newFake${Kinds}(c *Fake${GroupVersion}, namespace string) ${KindInterface} {
			client := ${gentype.NewFakeClient` + suffix + `}` + arguments + `(
				c.Fake, namespace,
				${GVR},
				${GVK},
				func() *${Object} { return new(${Object}) },`)
	if k.list != nil {
		f.words["get"], f.words["set"] = "${gentype.ToPointerSlice}(list.Items)", "${gentype.FromPointerSlice}(items)"
		if k.itemPointers {
			f.words["get"], f.words["set"] = "list.Items", "items"
		}
		f.add(`func() *${List} { return new(${List}) },
			func(dst, src *${List}) {
				dst.ListMeta = src.ListMeta
			},
			func(list *${List}) []*${Object} {
				return ${get}
			},
			func(list *${List}, items []*${Object}) {
				list.Items = ${set}
			},`)
	}
	f.add(")\nreturn &fake${Kinds}{client, c}\n}")
	for _, m := range k.methods {
		f.addFakeMethod(m)
	}
	return f.done()
}

// fakeClientsetFiles returns the package of the fake clientset.
func (t *tree) fakeClientsetFiles() []gen.File {
	dir := t.clientsetDir + "/fake"
	scheme := t.newFile(dir+"/register.go", nil, nil)
	scheme.add("\nvar scheme = ${runtime.NewScheme}()\n\nvar codecs = ${serializer.NewCodecFactory}(scheme)")
	scheme.addRegistration("scheme", dir)
	return []gen.File{t.docFile(dir, "has a clientset for tests, which keeps its objects in memory."), scheme.done(), t.fakeClientset(dir), t.tracker(dir)}
}

func (t *tree) fakeClientset(dir string) gen.File {
	f := t.newFile(dir+"/clientset_generated.go", nil, nil)
	f.nameDiscovery()
	f.add(`
		// Clientset records each call as an action, and answers it from objects in memory. It neither validates nor sets defaults.
		type Clientset struct {
			${testing.Fake}
			discovery *${fakediscovery.FakeDiscovery}
			tracker   ${testing.ObjectTracker}
		}

		var _ ${clientset.Interface} = (*Clientset)(nil)

		// NewSimpleClientset returns a clientset that holds some objects, and does not track who manages their fields.
		func NewSimpleClientset(objects ...${runtime.Object}) *Clientset {
			return newClientset(${testing.NewObjectTracker}(scheme, codecs.UniversalDecoder()), objects)
		}`)
	if t.applies {
		f.add(`
			// NewClientset returns a clientset that holds some objects, and does server-side apply with the schemas of their CRDs.
			func NewClientset(objects ...${runtime.Object}) *Clientset {
				store := ${testing.NewFieldManagedObjectTracker}(scheme, codecs.UniversalDecoder(), ${builders.NewTypeConverter}(scheme))
				return newClientset(store, objects)
			}`)
	}
	f.add(`
		func newClientset(store ${testing.ObjectTracker}, objects []${runtime.Object}) *Clientset {
			c := &Clientset{tracker: tracker{store}}
			c.discovery = &${fakediscovery.FakeDiscovery}{Fake: &c.Fake}
			c.AddReactor("*", "*", ${testing.ObjectReaction}(c.tracker))
			c.AddWatchReactor("*", c.watch)
			for _, obj := range objects {
				if err := c.tracker.Add(obj); err != nil {
					panic(err)
				}
			}
			return c
		}

		func (c *Clientset) watch(action ${testing.Action}) (bool, ${watch.Interface}, error) {
			request, _ := action.(${testing.WatchActionImpl})
			w, err := c.tracker.Watch(action.GetResource(), action.GetNamespace(), request.ListOptions)
			return err == nil, w, err
		}

		// Discovery returns a fake that answers from the field Resources.
		func (c *Clientset) Discovery() ${Discovery} {
			return c.discovery
		}

		// Tracker returns the store of the objects.
		func (c *Clientset) Tracker() ${testing.ObjectTracker} {
			return c.tracker
		}`)
	f.addSince(watchLists, `
		// IsWatchListSemanticsUnSupported tells informers to list first, since a fake's watch does not send the initial objects.
		func (c *Clientset) IsWatchListSemanticsUnSupported() bool {
			return true
		}`)
	for _, v := range t.versions {
		f.about(v, nil)
		f.add(`
			// ${GroupVersion} returns the fake clients of ${apiVersion}.
			func (c *Clientset) ${GroupVersion}() ${GroupInterface} {
				return &${fake.Fake` + v.goName() + `}{Fake: &c.Fake}
			}`)
	}
	return f.done()
}

// tracker returns the file that makes client-go's store work for every plural.
func (t *tree) tracker(dir string) gen.File {
	f := t.newFile(dir+"/tracker_generated.go", nil, nil)
	f.add(`
		// A tracker takes the resources that the CRDs serve. client-go's own knows a kind only by a guess at its plural, such as gatewaies.
		type tracker struct {
			${testing.ObjectTracker}
		}

		// storedAs returns client-go's guess at the name of a resource.
		func storedAs(resource ${schema.GroupVersionResource}) ${schema.GroupVersionResource} {
			var name string
			switch resource {`)
	for _, v := range t.versions {
		f.forKinds(v, v.kinds, "case ${GVR}:\nname = \"${Kind}\"")
	}
	f.add(`default:
				return resource
			}
			result, _ := ${meta.UnsafeGuessKindToResource}(resource.GroupVersion().WithKind(name))
			return result
		}

		// renamed puts the name of a resource in place of the guess in an error.
		func renamed(resource ${schema.GroupVersionResource}, err error) error {
			if s, ok := err.(*${apierrors.StatusError}); ok && s.ErrStatus.Details != nil && s.ErrStatus.Details.Kind == storedAs(resource).Resource {
				s.ErrStatus.Message = ${strings.Replace}(s.ErrStatus.Message, s.ErrStatus.Details.Kind, resource.Resource, 1)
				s.ErrStatus.Details.Kind = resource.Resource
			}
			return err
		}

		func (t tracker) Get(resource ${schema.GroupVersionResource}, ns, name string, opts ...${metav1.GetOptions}) (${runtime.Object}, error) {
			obj, err := t.ObjectTracker.Get(storedAs(resource), ns, name, opts...)
			return obj, renamed(resource, err)
		}

		func (t tracker) List(resource ${schema.GroupVersionResource}, gvk ${schema.GroupVersionKind}, ns string, opts ...${metav1.ListOptions}) (${runtime.Object}, error) {
			return t.ObjectTracker.List(storedAs(resource), gvk, ns, opts...)
		}

		func (t tracker) Watch(resource ${schema.GroupVersionResource}, ns string, opts ...${metav1.ListOptions}) (${watch.Interface}, error) {
			return t.ObjectTracker.Watch(storedAs(resource), ns, opts...)
		}

		func (t tracker) Delete(resource ${schema.GroupVersionResource}, ns, name string, opts ...${metav1.DeleteOptions}) error {
			return renamed(resource, t.ObjectTracker.Delete(storedAs(resource), ns, name, opts...))
		}`)
	for _, write := range []struct{ method, options string }{{"Create", "Create"}, {"Update", "Update"}, {"Patch", "Patch"}, {"Apply", "Patch"}} {
		f.words["Method"], f.words["Options"] = write.method, "${metav1."+write.options+"Options}"
		f.add(`
			func (t tracker) ${Method}(resource ${schema.GroupVersionResource}, obj ${runtime.Object}, ns string, opts ...${Options}) error {
				return renamed(resource, t.ObjectTracker.${Method}(storedAs(resource), obj, ns, opts...))
			}`)
	}
	return f.done()
}
