package client

import "github.com/crdwright/crdwright/internal/gen"

// clientsetFiles returns the clientset and its scheme.
func (t *tree) clientsetFiles() []gen.File {
	scheme := t.newFile(t.clientsetDir+"/scheme/register.go", nil, nil)
	scheme.add(`
		// Scheme has the kinds of the clientset.
		var Scheme = ${runtime.NewScheme}()

		// Codecs encodes and decodes the kinds of Scheme.
		var Codecs = ${serializer.NewCodecFactory}(Scheme)

		// ParameterCodec turns options into the parameters of a request.
		var ParameterCodec = ${runtime.NewParameterCodec}(Scheme)`)
	scheme.addRegistration("Scheme", t.clientsetDir+"/scheme")
	return []gen.File{t.clientset(), scheme.done(), t.docFile(t.clientsetDir+"/scheme", "has the scheme of the clientset.")}
}

// addRegistration declares AddToScheme, and calls it for a variable. A hand-written register_custom.go in dir adds its ExtraAddToScheme.
func (f *file) addRegistration(variable, dir string) {
	f.add("\nvar localSchemeBuilder = ${runtime.SchemeBuilder}{")
	for _, v := range f.tree.versions {
		f.about(v, nil)
		if v.pkg.Declares("AddToScheme") {
			f.add("${api.AddToScheme},")
			continue
		}
		f.add("func(s *${runtime.Scheme}) error {\nversion := ${schema.GroupVersion}{${groupAndVersion}}")
		for _, k := range v.kinds {
			f.about(v, k)
			f.add("s.AddKnownTypes(version, new(${Object}))")
			if k.list != nil {
				f.add("s.AddKnownTypes(version, new(${List}))")
			}
		}
		f.add("${metav1.AddToGroupVersion}(s, version)\nreturn nil\n},")
	}
	if f.tree.has(dir + "/register_custom.go") {
		f.add("ExtraAddToScheme,")
	}
	f.add(`}

		// AddToScheme adds the kinds of the clientset to another scheme.
		var AddToScheme = localSchemeBuilder.AddToScheme

		func init() {
			${metav1.AddToGroupVersion}(` + variable + `, ${schema.GroupVersion}{Version: "v1"})
			if err := AddToScheme(` + variable + `); err != nil {
				panic(err)
			}
		}`)
}

func (f *file) nameDiscovery() {
	f.wordSince(typedInformers, "Discovery", "${discovery.DiscoveryInterfaces}", "${discovery.DiscoveryInterface}")
}

func (t *tree) clientset() gen.File {
	f := t.newFile(t.clientsetDir+"/clientset.go", nil, nil)
	f.nameDiscovery()
	f.add(`
		// Interface leads to the clients of every group and version.
		type Interface interface {
			Discovery() ${Discovery}`)
	f.forVersions("${GroupVersion}() ${GroupInterface}")
	f.add(`}

		// Clientset implements Interface with requests to an API server.
		type Clientset struct {
			*${discovery.DiscoveryClient}`)
	f.forVersions("\nfor${GroupVersion} ${GroupInterface}")
	f.add("}")
	f.forVersions(`
		// ${GroupVersion} returns the clients of ${apiVersion}.
		func (c *Clientset) ${GroupVersion}() ${GroupInterface} {
			return c.for${GroupVersion}
		}`)
	f.add(`
		// Discovery returns the client that asks what the server serves.
		func (c *Clientset) Discovery() ${Discovery} {
			if c == nil {
				return nil
			}
			return c.DiscoveryClient
		}

		// New returns a clientset that sends all its requests through c.
		func New(c ${rest.Interface}) *Clientset {
			cs := &Clientset{DiscoveryClient: ${discovery.NewDiscoveryClient}(c)}`)
	f.forVersions("cs.for${GroupVersion} = ${typed.New}(c)")
	f.add(`return cs
		}

		// NewForConfigAndClient returns a clientset that uses httpClient, whatever c says about the transport.
		// If c sets QPS, all its clients share that limit.
		func NewForConfigAndClient(c *${rest.Config}, httpClient *${http.Client}) (*Clientset, error) {
			config := completeConfig(*c)
			if config.QPS > 0 && config.RateLimiter == nil {
				if config.Burst < 1 {
					return nil, ${errors.New}("a configuration with QPS needs a positive Burst or a RateLimiter")
				}
				config.RateLimiter = ${flowcontrol.NewTokenBucketRateLimiter}(config.QPS, config.Burst)
			}
			client, err := ${discovery.NewDiscoveryClientForConfigAndClient}(config, httpClient)
			if err != nil {
				return nil, err
			}
			cs := &Clientset{DiscoveryClient: client}`)
	f.forVersions("if cs.for${GroupVersion}, err = ${typed.NewForConfigAndClient}(config, httpClient); err != nil {\nreturn nil, err\n}")
	f.add("return cs, nil\n}\n\nfunc completeConfig(config ${rest.Config}) *${rest.Config} {")
	f.addConstructors("Clientset")
	return f.done()
}
