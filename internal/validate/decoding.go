package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gotype"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/schema"
)

// checkDecoding finds the values that the Go type cannot read. It asks the decoders and not the schema: the
// object may have been stored under another schema or by an older server, and breaking a rule harms no client.
func (r *objectCheck) checkDecoding(stored, withStatus bool) {
	var found []remark
	paths := map[string]bool{}
	w := decodingWalk{report: func(path []string, message, field string) {
		m := remark{path: slices.Clone(path), severity: diag.Error, name: nameUndecodable, message: message, hint: "Go cannot decode it into " + field}
		if stored {
			m.hint += "\nuntil this stored object is corrected or deleted, every typed list and watch of " + r.object.Kind + " fails"
		}
		found, paths[pathKey(path)] = append(found, m), true
	}}
	for _, m := range r.document.Value.Members {
		if m.Key != "metadata" && (withStatus || m.Key != "status") {
			w.visit([]string{m.Key}, m.Value, r.version.Schema.Property(m.Key), r.object.Kind)
		}
	}
	refused := map[string]remark{}
	r.remarks = slices.DeleteFunc(r.remarks, func(m remark) bool {
		replaced := len(found) > 0 && paths[pathKey(m.path)]
		if replaced {
			refused[pathKey(m.path)] = m
		}
		return replaced
	})
	for _, m := range found {
		if refusal, ok := refused[pathKey(m.path)]; ok && !stored {
			m.hint = strings.TrimSpace(refusal.hint + "\n" + m.hint)
		} else if !stored {
			m.severity, m.hint = diag.Warning, m.hint+", though the API server admits it"
		}
		r.remarks = append(r.remarks, m)
	}
}

func pathKey(path []string) string { return strings.Join(path, "\x00") }

type decodingWalk struct {
	report func(path []string, message, field string)
}

// visit checks a value. Field names the nearest Go field of the user's own.
func (w decodingWalk) visit(path []string, v jsonval.Value, n *schema.Node, field string) {
	if n == nil || v.Kind == jsonval.Null {
		return
	}
	if n.Origin.Name != "" {
		field = n.Origin.Name
	}
	goType := n.Origin.Decoder
	quoted := n.Type == schema.String && (goType == "bool" || isNumeric(goType))
	if err := kube.DecodeAs(goType, quoted, v); err != nil {
		w.report(path, whyUndecodable(n, quoted, v, err), field)
		return
	}
	switch {
	case n.Items != nil && v.Kind != jsonval.Array, (len(n.Properties) > 0 || n.AdditionalProperties != nil) && v.Kind != jsonval.Object:
		w.report(path, wrongKind(kindOfType(n.Type), v), field)
	case n.Items != nil:
		for i, item := range v.Items {
			w.visit(append(path, strconv.Itoa(i)), item, n.Items, field)
		}
	default:
		for _, m := range v.Members {
			child := n.AdditionalProperties
			if child == nil {
				child = n.Property(m.Key)
			}
			w.visit(append(path, m.Key), m.Value, child, field)
		}
	}
}

func isNumeric(goType string) bool {
	return strings.HasPrefix(goType, "int") || strings.HasPrefix(goType, "uint") || strings.HasPrefix(goType, "float")
}

func whyUndecodable(n *schema.Node, quoted bool, v jsonval.Value, err error) string {
	goType := n.Origin.Decoder
	if goType == gotype.IntOrString && v.Kind == jsonval.Number {
		goType = "int32"
	}
	switch form := notOfType(goType, v); {
	case form != "" && (v.Kind == jsonval.String || goType == gotype.Quantity):
		return form
	case quoted && v.Kind == jsonval.String:
		return fmt.Sprintf("%s is not a value of type %s in quotes", show(v), goType)
	case !quoted && v.Kind == jsonval.Number && isNumeric(goType):
		return badNumber(goType, v)
	case v.Kind == jsonval.Object && n.Type == schema.Object:
		return shorten(err.Error())
	}
	return wrongKind(kindOfType(n.Type), v)
}
