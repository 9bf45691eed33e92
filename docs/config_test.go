package docs_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/project/config"
)

func TestConfigSchema(t *testing.T) {
	options := map[string]reflect.Type{}
	for _, r := range lint.Rules() {
		options[r.Name] = reflect.TypeOf(cmp.Or(r.Check.Defaults(), any(struct{}{})))
	}
	var page bytes.Buffer
	if err := json.Indent(&page, []byte(config.Schema(options, plan.EntryOptions()).String()), "", "  "); err != nil {
		t.Fatal(err)
	}
	checkPage(t, "crdwright.schema.json", page.String()+"\n")
}
