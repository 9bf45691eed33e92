package client

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A verb is a standard method of a client, which client-go's package gentype implements.
type verb struct {
	// name is as the tags write it. signature follows the context.
	name, signature string
}

var verbs = []verb{
	{"create", "obj *${Object}, opts ${metav1.CreateOptions}) (*${Object}, error)"},
	{"update", "obj *${Object}, opts ${metav1.UpdateOptions}) (*${Object}, error)"},
	{"updateStatus", "obj *${Object}, opts ${metav1.UpdateOptions}) (*${Object}, error)"},
	{"delete", "name string, opts ${metav1.DeleteOptions}) error"},
	{"deleteWithResult", "name string, opts ${metav1.DeleteOptions}) (${metav1.APIResult}, error)"},
	{"deleteCollection", "opts ${metav1.DeleteOptions}, listOpts ${metav1.ListOptions}) error"},
	{"get", "name string, opts ${metav1.GetOptions}) (*${Object}, error)"},
	{"list", "opts ${metav1.ListOptions}) (*${List}, error)"},
	{"watch", "opts ${metav1.ListOptions}) (${watch.Interface}, error)"},
	{"patch", "name string, pt ${types.PatchType}, data []byte, opts ${metav1.PatchOptions}, subresources ...string) (*${Object}, error)"},
	{"apply", "obj *${Builder}, opts ${metav1.ApplyOptions}) (*${Object}, error)"},
	{"applyStatus", "obj *${Builder}, opts ${metav1.ApplyOptions}) (*${Object}, error)"},
}

// checkTagNames reports a tag that starts like ours and is none. Passing over it would give another client than was asked for.
func (t *tree) checkTagNames(d *model.Decl) {
	for _, m := range d.Markers {
		name, _, _ := strings.Cut(m.Text, "=")
		if m.Placement <= marker.Above && strings.HasPrefix(name, "genclient:") && marker.Builtin.Lookup(name) == nil {
			t.fail(m.At, `"crdwright client -w" lists the tags`, "+%s is not a tag", name)
		}
	}
}

func (t *tree) readVerbs(k *kind) {
	tags := k.decl.Markers
	only, skipped := t.verbsIn(tags.Last(marker.ClientOnlyVerbs)), t.verbsIn(tags.Last(marker.ClientSkipVerbs))
	if tags.Has(marker.ClientReadOnly) {
		only = append(only, "get", "list", "watch")
	}
	hasStatus := slices.Contains(k.subresources, "status")
	for _, v := range verbs {
		isStatus := strings.HasSuffix(v.name, "Status")
		switch {
		case isStatus && !hasStatus && slices.Contains(only, v.name):
			t.failSubresource(tags.Last(marker.ClientOnlyVerbs), k, "status")
		case tags.Has(marker.ClientNoVerbs), only != nil && !slices.Contains(only, v.name), slices.Contains(skipped, v.name):
		case isStatus && (!hasStatus || tags.Has(marker.ClientNoStatus)):
		case strings.HasPrefix(v.name, "apply") && !t.applies:
		case v.name == "deleteWithResult" && t.clientGo < shards:
		default:
			k.verbs = append(k.verbs, v)
		}
	}
}

// verbsIn returns the verbs that a tag lists. The tag may be nil.
func (t *tree) verbsIn(m *marker.Marker) (listed []string) {
	if m == nil {
		return nil
	}
	var known []string
	for _, v := range verbs {
		known = append(known, v.name)
	}
	for name := range strings.SplitSeq(m.Value.Text, ",") {
		name = strings.TrimSpace(name)
		if !slices.Contains(known, name) {
			t.fail(m.At, "the verbs are "+strings.Join(known, ", "), "%q is not a verb", name)
		}
		listed = append(listed, name)
	}
	return listed
}

func (t *tree) failSubresource(m *marker.Marker, k *kind, name string) {
	hint := "a CRD can serve only status and scale"
	if name == "status" || name == "scale" {
		hint = "add +kubebuilder:subresource:" + name + ", or remove the tag"
	}
	t.fail(m.At, hint, "+%s contradicts the CRD, in which %s has no subresource %s", m.Name, k.decl.Name, name)
}

// A method is one that +genclient:method adds.
type method struct {
	name, verb, subresource string
	input, result           *model.Decl
	at                      diag.Range
}

func (t *tree) readMethods(k *kind) {
	for tag := range k.decl.Markers.All(marker.ClientMethod) {
		parts := strings.Split(tag.Value.Text, ",")
		m := method{name: strings.TrimSpace(parts[0]), input: k.decl, result: k.decl, at: tag.At}
		for _, part := range parts[1:] {
			switch key, value, _ := strings.Cut(strings.TrimSpace(part), "="); key {
			case "verb":
				m.verb = value
			case "subresource":
				m.subresource = value
			case "input":
				m.input = t.typeIn(tag, k, value)
			case "result":
				m.result = t.typeIn(tag, k, value)
			default:
				t.fail(tag.At, "the arguments are verb, subresource, input and result", "+%s has no argument %q", tag.Name, key)
			}
		}
		isTaken := k.can(naming.LowerFirst(m.name)) || slices.ContainsFunc(k.methods, func(other method) bool { return other.name == m.name }) ||
			slices.Contains([]string{"GetClient", "GetNamespace", "Fake", "Resource", "Namespace"}, m.name)
		switch {
		case !isExportedName(m.name) || isTaken:
			t.fail(tag.At, "start with an exported Go name that the client does not have yet", "%q cannot be the name of a method", m.name)
		case !slices.Contains([]string{"get", "create", "update", "patch", "apply"}, m.verb):
			t.fail(tag.At, "use get, create, update, patch or apply, or write the method in an expansion file", "no method can be written for the verb %q", m.verb)
		case m.subresource != "" && !slices.Contains(k.subresources, m.subresource):
			t.failSubresource(tag, k, m.subresource)
		case m.verb == "create" && m.subresource != "":
			t.fail(tag.At, "use get, update, patch or apply", "the subresource %s of a CRD cannot be created", m.subresource)
		case m.verb != "apply" || t.applies:
			k.methods = append(k.methods, m)
		}
	}
}

// typeIn returns the type that a tag names, as Name or as import/path.Name. After an error it returns the kind.
func (t *tree) typeIn(tag *marker.Marker, k *kind, id string) *model.Decl {
	p, name := k.decl.Pkg, id
	if dot := strings.LastIndexByte(id, '.'); dot >= 0 {
		other, err := p.Import(id[:dot])
		if err != nil {
			t.fail(tag.At, "run go get "+id[:dot], "%v", err)
			return k.decl
		}
		p, name = other, id[dot+1:]
	}
	d := p.Lookup(name)
	if d == nil || !gen.CanName(t.path, d.Named()) {
		t.fail(tag.At, "write it as in k8s.io/api/autoscaling/v1.Scale", "%q is not an exported type", id)
		return k.decl
	}
	t.checkObject(d)
	return d
}

// checkApplyMethods reports the added methods that would apply a type which has no apply configuration.
func (t *tree) checkApplyMethods() {
	for _, v := range t.versions {
		for _, k := range v.kinds {
			for _, m := range k.methods {
				if m.verb == "apply" && (t.builders[m.input.ID()] == "" || field(m.input, "ObjectMeta") == nil) {
					t.fail(m.at, "name its package in the argument externalApplyConfigurations", "%s has no apply configuration", m.input.ID())
				}
			}
		}
	}
}
