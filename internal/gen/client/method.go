package client

import (
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/naming"
)

// This file writes the methods that +genclient:method adds, for a client and for its fake.

// takesName reports whether the method has the object's name as a parameter.
func (m method) takesName() bool { return m.verb == "get" || m.verb == "patch" || m.subresource != "" }

// signature returns a method as an interface lists it, and sets the placeholders for its body.
func (f *file) signature(m method) string {
	f.words["Method"], f.words["Result"] = m.name, "${"+m.result.ID()+"}"
	f.words["subresource"] = strconv.Quote(m.subresource)
	params := []string{"ctx ${context.Context}"}
	if m.takesName() {
		params = append(params, "name string")
	}
	switch m.verb {
	case "create", "update":
		params = append(params, "obj *${"+m.input.ID()+"}")
	case "apply":
		params = append(params, "obj *"+f.builderOf(m.input))
	case "patch":
		params = append(params, "pt ${types.PatchType}", "data []byte")
	}
	params = append(params, "opts ${metav1."+naming.UpperFirst(m.verb)+"Options}")
	if m.verb == "patch" {
		params = append(params, "subresources ...string")
	}
	return m.name + "(" + strings.Join(params, ", ") + ") (*${Result}, error)"
}

// openMethod starts a method. After it, name is defined unless the verb is create, and a patch has all its subresources.
func (f *file) openMethod(receiver string, m method) {
	f.add("\nfunc (c *" + receiver + ") " + f.signature(m) + " {")
	switch {
	case m.verb == "patch" && m.subresource != "":
		f.add("if len(subresources) == 0 {\nsubresources = []string{${subresource}}\n}")
	case m.verb == "apply" && m.takesName():
		f.add("if obj == nil {\nreturn nil, ${errors.New}(\"${Method} needs an apply configuration\")\n}")
	case m.verb == "apply":
		f.add("if obj == nil || obj.GetName() == nil {\nreturn nil, ${errors.New}(\"${Method} needs an apply configuration with a name\")\n}")
		f.add("name := *obj.GetName()")
	}
}

func (f *file) addMethod(m method) {
	f.openMethod("${kinds}", m)
	options := "&opts"
	switch m.verb {
	case "get":
		f.add("request := c.GetClient().Get().Name(name)")
	case "create":
		f.add("request := c.GetClient().Post().Body(obj)")
	case "update":
		if !m.takesName() {
			f.add("name := obj.GetName()")
		}
		f.add("request := c.GetClient().Put().Name(name).Body(obj)")
	case "patch":
		f.add("request := c.GetClient().Patch(pt).Name(name).SubResource(subresources...).Body(data)")
	case "apply":
		options = "&options"
		f.add(`request, err := ${apply.NewRequest}(c.GetClient(), obj)
			if err != nil {
				return nil, err
			}
			request = request.Name(name)
			options := opts.ToPatchOptions()`)
	}
	if m.subresource != "" && m.verb != "patch" {
		f.add("request = request.SubResource(${subresource})")
	}
	f.add(`request = request.NamespaceIfScoped(c.GetNamespace(), c.GetNamespace() != "").Resource(${resource})
			result := new(${Result})
			return result, request.VersionedParams(` + options + `, ${scheme.ParameterCodec}).Do(ctx).Into(result)
		}`)
}

func (f *file) addFakeMethod(m method) {
	f.openMethod("fake${Kinds}", m)
	switch m.verb {
	case "get":
		f.add("action := ${testing.NewGetSubresourceActionWithOptions}(c.Resource(), c.Namespace(), ${subresource}, name, opts)")
	case "create":
		f.add("action := ${testing.NewCreateActionWithOptions}(c.Resource(), c.Namespace(), obj, opts)")
	case "update":
		f.add("action := ${testing.NewUpdateSubresourceActionWithOptions}(c.Resource(), ${subresource}, c.Namespace(), obj, opts)")
	case "patch":
		f.add("action := ${testing.NewPatchSubresourceActionWithOptions}(c.Resource(), c.Namespace(), name, pt, data, opts, subresources...)")
	case "apply":
		f.add(`data, err := ${json.Marshal}(obj)
			if err != nil {
				return nil, err
			}
			action := ${testing.NewPatchSubresourceActionWithOptions}(
				c.Resource(), c.Namespace(), name, ${types.ApplyPatchType}, data, opts.ToPatchOptions(), ${subresource},
			)`)
	}
	f.add(`result, err := c.Fake.Invokes(action, new(${Result}))
			if typed, ok := result.(*${Result}); ok {
				return typed, err
			}
			if result != nil && err == nil {
				err = ${fmt.Errorf}("${Method} got a %T from the fake; add a reactor that answers it", result)
			}
			return new(${Result}), err
		}`)
}
