package crd

import (
	"regexp"
	"testing"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
)

// A shape that is too narrow would have a field called impossible although it has values.
func TestFormatShapesAdmitTheirFormats(t *testing.T) {
	for format, shape := range formatShapes {
		validator, err := kube.NewValueValidator(&schema.Node{Keywords: schema.Keywords{Type: schema.String, Format: format}})
		if err != nil {
			t.Fatal(err)
		}
		pattern, texts := regexp.MustCompile(shape), 0
		source := &example.Source{ValueValidator: validator, Hints: example.Hints{Thorough: true}}
		for _, value := range source.Admitted() {
			if text, ok := value.(string); ok {
				texts++
				if !pattern.MatchString(text) {
					t.Errorf("%s: the server admits %q, and the shape does not", format, text)
				}
			}
		}
		if texts == 0 {
			t.Errorf("%s: no string was found", format)
		}
	}
}
