package docs_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/crdwright/crdwright/internal/config"
)

func TestConfigSchema(t *testing.T) {
	var page bytes.Buffer
	if err := json.Indent(&page, []byte(config.Schema().String()), "", "  "); err != nil {
		t.Fatal(err)
	}
	checkPage(t, "crdwright.schema.json", page.String()+"\n")
}
