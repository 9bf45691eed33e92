package openapi

import (
	"strings"
	"unicode"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A resource is one version of a kind, with the names of its components.
type resource struct {
	*api.Kind
	version      *api.Version
	object, list string
}

func (r resource) gvk(kind string) jsonval.Value {
	return jsonval.Obj(text("group", r.Group), text("kind", kind), text("version", r.version.Name))
}

// paths returns the operations on the resource, at the paths and with the extensions that the API server gives them.
func (r resource) paths() []jsonval.Member {
	prefix := "/apis/" + r.Group + "/" + r.version.Name
	if r.Group == "" {
		prefix = "/api/" + r.version.Name
	}
	var paths []jsonval.Member
	add := func(path string, operations ...jsonval.Member) {
		var parameters []jsonval.Value
		for _, name := range []string{"namespace", "name"} {
			if strings.Contains(path, "{"+name+"}") {
				parameters = append(parameters, parameter(name, "path", schema.String))
			}
		}
		if parameters != nil {
			operations = append(operations, member("parameters", jsonval.List(parameters...)))
		}
		paths = append(paths, object(path, operations...))
	}
	noun := r.Names.Kind
	if r.Scope != api.Cluster {
		add(prefix+"/"+r.Names.Plural, r.listing(r.Names.Kind+"ForAllNamespaces"))
		prefix, noun = prefix+"/namespaces/{namespace}", "Namespaced"+r.Names.Kind
	}
	body := requestBody("application/json", reference(r.object))
	one := func(noun string) []jsonval.Member {
		return []jsonval.Member{
			object("get", r.operation("get", "read", noun, reference(r.object), "200")...),
			object("put", append(r.operation("put", "replace", noun, reference(r.object), "200"), body)...),
			object("patch", append(r.operation("patch", "patch", noun, reference(r.object), "200"), requestBody("application/merge-patch+json", anyObject()))...),
		}
	}
	collection := prefix + "/" + r.Names.Plural
	add(collection, r.listing(noun), object("post", append(r.operation("post", "create", noun, reference(r.object), "201"), body)...))
	// The answer to a delete is a Status, or the object while finalizers hold it.
	add(collection+"/{name}", append(one(noun), object("delete", r.operation("delete", "delete", noun, anyObject(), "200")...))...)
	if r.version.HasStatus() {
		add(collection+"/{name}/status", one(noun+"Status")...)
	}
	return paths
}

func (r resource) listing(noun string) jsonval.Member {
	return object("get", append(r.operation("list", "list", noun, reference(r.list), "200"), member("parameters", jsonval.List(
		parameter("continue", "query", schema.String), parameter("fieldSelector", "query", schema.String),
		parameter("labelSelector", "query", schema.String), parameter("limit", "query", schema.Integer),
		parameter("resourceVersion", "query", schema.String),
	)))...)
}

func (r resource) operation(action, verb, noun string, answer jsonval.Value, code string) []jsonval.Member {
	id := []string{verb}
	for _, word := range strings.FieldsFunc(r.Group+"."+r.version.Name, func(c rune) bool { return c > unicode.MaxASCII || c == '.' || c == '-' }) {
		id = append(id, strings.ToUpper(word[:1]), word[1:])
	}
	return []jsonval.Member{
		text("operationId", strings.Join(id, "")+noun),
		object("responses", object(code, text("description", "Success"), content("application/json", answer))),
		text("x-kubernetes-action", action),
		member(api.ExtensionGVK, r.gvk(r.Names.Kind)),
	}
}

func parameter(name, in, schemaType string) jsonval.Value {
	return jsonval.Obj(text("name", name), text("in", in), member("required", jsonval.Boolean(in == "path")), object("schema", text("type", schemaType)))
}

func requestBody(mediaType string, schema jsonval.Value) jsonval.Member {
	return object("requestBody", member("required", jsonval.Boolean(true)), content(mediaType, schema))
}

func content(mediaType string, schema jsonval.Value) jsonval.Member {
	return object("content", object(mediaType, member("schema", schema)))
}

func anyObject() jsonval.Value { return jsonval.Obj(text("type", schema.Object)) }
