package validate

import (
	"testing"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag/report"
)

func TestFields(t *testing.T) {
	gvk := gvkOf(report.Object{APIVersion: "apps/v1", Kind: "Deployment"})
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"spec.port", "spec.port", true},
		{".spec.port", "spec.port[1].a", true},
		{"spec.port", "spec.ports", false},
		{"port", "spec.port", false},
		{"spec.ports[*].name", "spec.ports[12].name", true},
		{"spec.ports[1]", "spec.ports[12]", false},
		{"spec.*.name", `spec["a.b/c"].name`, true},
		{"spec.*.name", "spec.a.b.name", false},
		{`metadata.labels["a:b.c"]`, `metadata.labels["a:b.c"]`, true},
		{`["a.b"]`, `["a.b"].c`, true},
		{"Deployment:spec", "spec.a", true},
		{"Deployment.apps:spec", "spec.a", true},
		{"apps/v1/Deployment:spec", "spec.a", true},
		{"Service:spec", "spec.a", false},
	} {
		var fields Fields
		path, _ := schema.ParsePath(c.name)
		if err := fields.Add(c.pattern); err != nil || fields.match(gvk, path) != c.want {
			t.Errorf("%s on %s: want %t (%v)", c.pattern, c.name, c.want, err)
		}
	}
	for _, pattern := range []string{"", "spec.", "spec..a", "spec[", "spec[a]", "/sops", "Secret:/sops", "a b"} {
		if err := new(Fields).Add(pattern); err == nil {
			t.Errorf("%q is taken for a path", pattern)
		}
	}
}

func TestTypedFieldsKnowWhichWereUsed(t *testing.T) {
	want := map[string]bool{"spec.every=duration": true, "spec.evry=duration": false, "Service:spec.every=time": false}
	var fields TypedFields
	// An entry may stand both in the configuration and in a flag.
	for range 2 {
		for text := range want {
			if err := fields.Add(text); err != nil {
				t.Fatal(err)
			}
		}
	}
	fields.decoderOf(gvkOf(report.Object{APIVersion: "example.com/v1", Kind: "Widget"}), schema.Path{schema.Key("spec"), schema.Key("every")})
	for text, used := range want {
		if fields.WasUsed(text) != used {
			t.Errorf("%s: want used=%t", text, used)
		}
	}
}

func TestGlobs(t *testing.T) {
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"*.sops.yaml", "a/b/c.sops.yaml", true},
		{"vendor", "a/vendor/b.yaml", true},
		{"vendor/", "vendors/b.yaml", false},
		{"./vendor", "a/vendor/b.yaml", false},
		{"a/*.yaml", "./a/b.yaml", true},
		{"a/*.yaml", "a/b/c.yaml", false},
		{"a/**/c.yaml", "a/c.yaml", true},
		{"a/**/c.yaml", "/repo/a/b/b/c.yaml", true},
		{"/repo/a", "a/b.yaml", true},
		{"../other", "/other/b.yaml", true},
		{"*/other", "/other/b.yaml", false},
		{".*", ".", false},
	} {
		var globs Globs
		if err := globs.Add("/repo", c.pattern); err != nil || globs.matchFile("/repo", c.file) != c.want {
			t.Errorf("%s on %s: want %t (%v)", c.pattern, c.file, c.want, err)
		}
	}
}

func FuzzSelectors(f *testing.F) {
	f.Add(`Kind:a["b"].*[*]=duration`, "a.b")
	f.Add("**/[a-c]*", "x/b")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		gvk := gvkOf(report.Object{APIVersion: "v1", Kind: "Kind"})
		var fields Fields
		var typed TypedFields
		var globs Globs
		path, _ := schema.ParsePath(name)
		if fields.Add(pattern) != nil && fields.match(gvk, path) || typed.Add(pattern) != nil && typed.decoderOf(gvk, path) != "" ||
			globs.Add("/", pattern) != nil && globs.matchFile("/", name) {
			t.Errorf("%q is rejected, and yet matches %q", pattern, name)
		}
	})
}
