package client

import (
	"strings"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/naming"
)

func (t *tree) typedDir(v *groupVersion) string { return t.clientsetDir + "/typed/" + v.dir() }

// hasExpansion reports whether a directory has a hand-written file that adds methods to a kind's interfaces.
func (t *tree) hasExpansion(dir string, k *kind) bool {
	return t.has(dir + "/" + strings.ToLower(k.decl.Name) + "_expansion.go")
}

// typedFiles returns the package of one version's clients.
func (t *tree) typedFiles(v *groupVersion) []gen.File {
	dir := t.typedDir(v)
	files := []gen.File{t.docFile(dir, "has the clients of "+v.group+"/"+v.version+"."), t.groupClient(v)}
	expansions := t.newFile(dir+"/generated_expansion.go", v, nil)
	for _, k := range v.kinds {
		files = append(files, t.kindClient(v, k))
		if !t.hasExpansion(dir, k) {
			expansions.forKinds(v, []*kind{k}, `
				// ${Kind}Expansion can be declared by hand in `+strings.ToLower(k.decl.Name)+`_expansion.go, to add methods to ${Kind}Interface.
				type ${Kind}Expansion interface{}`)
		}
	}
	return append(files, expansions.done())
}

func (t *tree) groupClient(v *groupVersion) gen.File {
	f := t.newFile(t.typedDir(v)+"/"+v.groupDir+"_client.go", v, nil)
	f.add(`
		// ${GroupVersion}Interface leads to the clients of ${apiVersion}.
		type ${GroupVersion}Interface interface {
			RESTClient() ${rest.Interface}`)
	f.forKinds(v, v.kinds, "${Kinds}Getter")
	f.add(`}

		// ${GroupVersion}Client implements ${GroupVersion}Interface with requests to an API server.
		type ${GroupVersion}Client struct {
			restClient ${rest.Interface}
		}`)
	f.forKinds(v, v.kinds, `
		// ${Kinds} returns the client of ${Kind} objects.
		func (c *${GroupVersion}Client) ${Kinds}(${namespaceParam}) ${Kind}Interface {
			return new${Kinds}Client(c, ${namespace})
		}`)
	f.words["serializer"] = "config.NegotiatedSerializer = ${rest.CodecFactoryForGeneratedClient}(${scheme.Scheme}, ${scheme.Codecs}).WithoutConversion()"
	f.wordSince(shards, "setSerializer", "if config.NegotiatedSerializer == nil {\n${serializer}\n}", "${serializer}")
	f.add(`
		// RESTClient returns the client that sends the requests.
		func (c *${GroupVersion}Client) RESTClient() ${rest.Interface} {
			if c == nil {
				return nil
			}
			return c.restClient
		}

		// New returns a client that sends its requests through c.
		func New(c ${rest.Interface}) *${GroupVersion}Client {
			return &${GroupVersion}Client{restClient: c}
		}

		// NewForConfigAndClient returns a client that uses httpClient, whatever c says about the transport.
		func NewForConfigAndClient(c *${rest.Config}, httpClient *${http.Client}) (*${GroupVersion}Client, error) {
			client, err := ${rest.RESTClientForConfigAndClient}(completeConfig(*c), httpClient)
			if err != nil {
				return nil, err
			}
			return New(client), nil
		}

		func completeConfig(config ${rest.Config}) *${rest.Config} {
			config.APIPath = "/apis"
			config.GroupVersion = &${schema.GroupVersion}{${groupAndVersion}}
			${setSerializer}`)
	f.addConstructors(v.goName() + "Client")
	return f.done()
}

// addConstructors ends the function completeConfig, and adds the constructors that a clientset shares with the client of one version.
func (f *file) addConstructors(typeName string) {
	f.words["Client"] = typeName
	f.add(`if config.UserAgent == "" {
				config.UserAgent = ${rest.DefaultKubernetesUserAgent}()
			}
			return &config
		}

		// NewForConfig returns a client with an HTTP client of its own.
		func NewForConfig(c *${rest.Config}) (*${Client}, error) {
			httpClient, err := ${rest.HTTPClientFor}(completeConfig(*c))
			if err != nil {
				return nil, err
			}
			return NewForConfigAndClient(c, httpClient)
		}

		// NewForConfigOrDie is like NewForConfig, but panics on an error.
		func NewForConfigOrDie(c *${rest.Config}) *${Client} {
			client, err := NewForConfig(c)
			if err != nil {
				panic(err)
			}
			return client
		}`)
}

// genericType returns the name of the type of gentype that has a kind's verbs, after "Client", with its type arguments.
func (k *kind) genericType() (suffix, arguments string) {
	applies := k.can("apply", "applyStatus")
	switch {
	case k.list != nil && applies:
		return "WithListAndApply", "[*${Object}, *${List}, *${Builder}]"
	case k.list != nil:
		return "WithList", "[*${Object}, *${List}]"
	case applies:
		return "WithApply", "[*${Object}, *${Builder}]"
	}
	return "", "[*${Object}]"
}

func (t *tree) kindClient(v *groupVersion, k *kind) gen.File {
	f := t.newFile(t.typedDir(v)+"/"+k.fileName(), v, k)
	f.add(`
		// ${Kinds}Getter leads to the client of ${Kind} objects.
		type ${Kinds}Getter interface {
			${Kinds}(${namespaceParam}) ${Kind}Interface
		}

		// ${Kind}Interface is the client of the resource ${resource} in ${apiVersion}.
		type ${Kind}Interface interface {`)
	for _, verb := range k.verbs {
		f.add(naming.UpperFirst(verb.name) + "(ctx ${context.Context}, " + verb.signature)
	}
	for _, m := range k.methods {
		f.add(f.signature(m))
	}
	suffix, arguments := k.genericType()
	f.add(`${Kind}Expansion
		}

		type ${kinds} struct {
			*${gentype.Client` + suffix + `}` + arguments + `
		}

		func new${Kinds}Client(c *${GroupVersion}Client, namespace string) *${kinds} {
			client := ${gentype.NewClient` + suffix + `}` + arguments + `(
				${resource}, c.RESTClient(), ${scheme.ParameterCodec}, namespace,
				func() *${Object} { return new(${Object}) },`)
	if k.list != nil {
		f.add("func() *${List} { return new(${List}) },")
	}
	f.add(")\nreturn &${kinds}{client}\n}")
	for _, m := range k.methods {
		f.addMethod(m)
	}
	return f.done()
}
