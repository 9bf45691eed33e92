package conversion_test

import (
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/verify/conversion"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

const (
	hubMethod = "func (*Widget) Hub() {}\n"
	ownHub    = "type Hub interface{ Hub() }\n"
	to        = "func (*Widget) ConvertTo(Hub) error { return nil }\n"
	from      = "func (*Widget) ConvertFrom(Hub) error { return nil }\n"
	spoke     = ownHub + to + from
)

func TestMethodsAreHeldToTheInterfaces(t *testing.T) {
	const concrete = "import v2 \"example.com/m/v2\"\ntype Hub = *v2.Widget\n"
	for name, c := range map[string]struct {
		v1, v2           string
		usesRuntime      bool
		pairs            int
		skipped, refused string
	}{
		"no conversion":                  {},
		"whole":                          {v1: spoke, v2: hubMethod, pairs: 1},
		"no hub":                         {v1: spoke, skipped: "v1"},
		"no spoke":                       {v2: hubMethod, skipped: "v1"},
		"a copy of the interface":        {v1: spoke, v2: hubMethod, usesRuntime: true, pairs: 1, refused: "ConvertTo must be conversion.Hub"},
		"the hub's own type":             {v1: concrete + to + from, v2: hubMethod, pairs: 1, refused: "ConvertTo must be conversion.Hub"},
		"any":                            {v1: "type Hub = any\n" + to + from, v2: hubMethod, pairs: 1, refused: "ConvertTo must be conversion.Hub"},
		"a type that is not the hub":     {v1: "type Hub int\n" + to + from, v2: hubMethod, skipped: "v1", refused: "must be conversion.Hub"},
		"one direction":                  {v1: ownHub + to, v2: hubMethod, skipped: "v1", refused: "no method ConvertFrom"},
		"no error":                       {v1: ownHub + to + "func (*Widget) ConvertFrom(Hub) bool\n", v2: hubMethod, skipped: "v1", refused: "must be error"},
		"a hub with a result":            {v1: spoke, v2: "func (*Widget) Hub() bool\n", skipped: "v1", refused: "no conversion.Hub"},
		"two hubs":                       {v1: hubMethod, v2: hubMethod, skipped: "v2", refused: "one hub"},
		"methods that take more, no hub": {v1: "func (*Widget) ConvertTo(a, b any) error\nfunc (*Widget) ConvertFrom(a, b any) error\n", skipped: "v1"},
	} {
		const spec = "type WidgetSpec struct{}\n"
		dir := testmod.FromFiles(t, map[string]string{
			"v1/widget.go": testmod.Widget, "v1/spec.go": "package v1\n" + c.v1 + spec, "v2/spec.go": "package v2\n" + c.v2 + spec,
			"v2/widget.go": strings.NewReplacer("package v1", "package v2", "object:root=true", "storageversion").Replace(testmod.Widget),
		})
		k := project.Load(project.Options{Dir: dir, Patterns: []string{"./..."}, Config: &config.File{}}, &diag.List{}).API().Kinds[0]
		var skipped, refused string
		pairs := conversion.Finder{
			Registrations:         func() []conversion.Registration { return nil },
			UsesControllerRuntime: func() bool { return c.usesRuntime },
			Skip:                  func(v conversion.Version, _ string) { skipped += v.Name },
			Report:                func(d diag.Diagnostic) { refused += d.Message },
		}.Pairs(k, func(v *api.Version) *model.Decl { return v.Decl })
		if len(pairs) != c.pairs || skipped != c.skipped || !strings.Contains(refused, c.refused) || (refused == "") != (c.refused == "") {
			t.Errorf("%s: %d pairs, %q skipped, and the findings %q", name, len(pairs), skipped, refused)
		}
	}
}
