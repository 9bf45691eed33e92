package fromgo

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

const nameConfig = "config"

// overrides returns the configuration's entries under "markers", without those that it reports as wrong.
func overrides(entries []config.MarkerOverride, diags *diag.List) []*derive.Override {
	var all []*derive.Override
	for _, entry := range entries {
		o, problems := override(entry)
		diags.Add(problems...)
		if len(problems) == 0 {
			all = append(all, o)
		}
	}
	return all
}

func override(e config.MarkerOverride) (*derive.Override, []diag.Diagnostic) {
	if problem, bad := checkTarget(e); bad {
		return nil, []diag.Diagnostic{problem}
	}
	o := &derive.Override{At: e.At, Type: e.Type.Value, Field: e.Field.Value, Optional: e.Optional}
	if e.Kind.Value != "" {
		o.InKind = func(d *model.Decl) bool {
			if d.Name != e.Kind.Value {
				return false
			}
			group, version, _ := d.Pkg.GroupVersion()
			return slices.Contains([]string{"", group}, e.Group.Value) && slices.Contains([]string{"", version}, e.Version.Value)
		}
	}
	// Each step into a list or a map at the end of the path leads from the field to its elements.
	elementSteps := 0
	if path, ok := schema.ParsePath(e.Path.Value); ok {
		o.Path = path.Keys()
		for o.Type == "" && path[len(path)-1-elementSteps].Kind != schema.KeyStep {
			elementSteps++
		}
	}
	on := marker.OnType
	if o.Field != "" || o.Type == "" && o.Path != nil {
		on = marker.OnField
	}
	var problems []diag.Diagnostic
	for i, text := range slices.Concat(e.Add, e.Remove) {
		if !text.At.IsValid() {
			problems = append(problems, diag.Errorf(e.At, nameConfig, "a marker of this entry is empty").WithHint("remove the empty item"))
			continue
		}
		m := marker.Builtin.Parse(strings.TrimPrefix(strings.TrimSpace(text.Value), "+"), text.At)
		if i < len(e.Add) {
			if m.Def == marker.Omit && elementSteps > 0 {
				problems = append(problems, diag.Errorf(e.Path.At, nameConfig, "only a field can be left out, and the path does not end in one").
					WithHint("end the path at the field; to keep only some fields of its struct, add crdwright:keepFields"))
			}
			if elementSteps > 0 && m.IsEffective() && m.Def.DescribesAnyValue() {
				m = marker.Builtin.Parse(strings.Repeat(marker.ForEachValue.Name+"=+", elementSteps)+m.Text, text.At)
			}
			o.Add = append(o.Add, m)
		} else {
			o.Remove = append(o.Remove, m)
			// A bare name stands for every value, so it needs no arguments.
			if m.Text == m.Name {
				m.Err = nil
			}
		}
		if problem, bad := checkMarker(m.Unconditional(), on); bad {
			problem.Severity = diag.Error
			problems = append(problems, problem)
		}
	}
	return o, problems
}

func checkTarget(e config.MarkerOverride) (problem diag.Diagnostic, bad bool) {
	fail := func(at diag.Range, message, hint string) (diag.Diagnostic, bool) {
		return diag.Errorf(at, nameConfig, "%s", message).WithHint("%s", hint), true
	}
	path, _ := schema.ParsePath(e.Path.Value)
	steps := path.Keys()
	wellFormed := steps != nil && !slices.ContainsFunc(path, func(s schema.Step) bool { return s.Kind == schema.IndexStep })
	switch {
	case e.Type.Value == "" && e.Field.Value != "":
		return fail(e.Field.At, "field needs a type", "add type, or name the field of a kind with path")
	case e.Kind.Value == "" && e.Path.Value+e.Group.Value+e.Version.Value != "":
		return fail(e.At, "path, group and version need a kind", "add kind")
	case e.Type.Value == "" && e.Kind.Value == "":
		return fail(e.At, "the entry names no type and no kind", "add type: import/path.Name, or kind and path")
	case e.Type.Value != "" && strings.LastIndexByte(e.Type.Value, '.') <= max(strings.LastIndexByte(e.Type.Value, '/'), 0):
		return fail(e.Type.At, "a type is an import path, a dot and a name", "write it as in k8s.io/api/core/v1.ContainerPort")
	case e.Path.Value != "" && !wellFormed:
		return fail(e.Path.At, "a path is JSON names with dots between them", "write it as in spec.containers.ports: a list or a map takes no step")
	case wellFormed && steps[0] == "metadata":
		return fail(e.Path.At, "the metadata of a kind takes no markers", "to check its name, add an XValidation rule on self.metadata.name to the kind")
	case len(e.Add)+len(e.Remove) == 0:
		return fail(e.At, "the entry changes nothing", "list markers under add or remove")
	}
	return diag.Diagnostic{}, false
}

// checkMarker is stricter than the check of source, where a marker may be meant for another tool.
func checkMarker(m *marker.Marker, on marker.Scope) (problem diag.Diagnostic, bad bool) {
	switch {
	case m.Def == nil:
		if d, meant := marker.Builtin.Unknown(m); meant {
			return d, true
		}
		d := diag.Errorf(m.At, "unknownmarker", "+%s is not a marker", m.Name)
		if full := marker.Builtin.Lookup("kubebuilder:validation:" + m.Name); full != nil {
			return d.WithHint("did you mean +%s?", full.Syntax()), true
		}
		return d.WithHint(`"crdwright crd -w" lists the markers`), true
	case m.Def.Generator != marker.CRD && m.Def.Tag == nil || m.Def.Scope == marker.OnPackage || slices.Contains(marker.KindDefs(), m.Def):
		return diag.Errorf(m.At, "markerscope", "+%s does not shape a schema, so it cannot be set here", m.Name).WithHint("write it in the source"), true
	case m.Def.Scope&on == 0 && on == marker.OnType:
		return m.Misplaced(on).WithHint("name a field, with field or path"), true
	case m.Def.Scope&on == 0:
		return m.Misplaced(on).WithHint("name the field's type with type, and no field"), true
	case m.Err != nil:
		return m.Malformed(), true
	}
	return diag.Diagnostic{}, false
}
