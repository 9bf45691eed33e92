package variants

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/e2e/harness"
)

// differences lists the paths at which two JSON values differ, each with the side that has it. Descriptions count without their white space.
func differences(path string, shipped, ours any) (found []string) {
	switch a := shipped.(type) {
	case map[string]any:
		if b, ok := ours.(map[string]any); ok {
			keys := maps.Clone(a)
			maps.Copy(keys, b)
			for key := range keys {
				found = append(found, differences(strings.TrimSuffix(path+"."+key, ".properties"), a[key], b[key])...)
			}
			return found
		}
	case []any:
		if b, ok := ours.([]any); ok && len(a) == len(b) {
			if strings.HasSuffix(path, "x-kubernetes-validations") {
				// Gateway API's generator appends a channel's rules, where ours stay in the order of the source.
				byText := func(x, y any) int { return strings.Compare(fmt.Sprint(x), fmt.Sprint(y)) }
				slices.SortFunc(a, byText)
				slices.SortFunc(b, byText)
			}
			for i := range a {
				found = append(found, differences(path, a[i], b[i])...)
			}
			return found
		}
	case string:
		if b, ok := ours.(string); ok && strings.HasSuffix(path, ".description") && slices.Equal(strings.Fields(a), strings.Fields(b)) {
			return nil
		}
	}
	switch {
	case reflect.DeepEqual(shipped, ours):
		return nil
	case ours == nil:
		return []string{path + " is only shipped"}
	case shipped == nil:
		return []string{path + " is only ours"}
	}
	return []string{path + " differs"}
}

func TestGatewayChannels(t *testing.T) {
	dir := harness.GatewayWithGates(t)
	harness.Crdwright(t).In(dir, "generate").MustRun(t)
	for _, channel := range []string{"standard", "experimental"} {
		specs := func(folder string) map[string]any {
			byKind := map[string]any{}
			for name, text := range harness.ReadFiles(t, filepath.Join(dir, folder, channel)) {
				var crd struct {
					Kind string
					Spec any
				}
				if err := yaml.Unmarshal([]byte(text), &crd); err == nil && crd.Kind == "CustomResourceDefinition" {
					byKind[strings.TrimSuffix(name[strings.IndexByte(name, '_')+1:], ".yaml")] = crd.Spec
				}
			}
			return byKind
		}
		shipped := specs("config/crd")
		got := slices.Compact(slices.Sorted(slices.Values(differences("", shipped, specs("out")))))
		for i := range got {
			got[i] = strings.Replace(got[i], ".versions.schema.openAPIV3Schema", "", 1)
		}
		// The tag validateIPAddress adds a fixed oneOf, which no marker can state.
		want := []string{".gateways.spec.addresses.items.oneOf is only shipped", ".gateways.status.addresses.items.oneOf is only shipped"}
		if diff := cmp.Diff(want, got); diff != "" || len(shipped) < 10 {
			t.Errorf("%s, with %d CRDs (-want +got):\n%s", channel, len(shipped), diff)
		}
	}
}
