package plan

import "testing"

func TestVersionIn(t *testing.T) {
	for path, want := range map[string]string{
		"releases/v1.2.0/crds":       "v1.2.0",
		"v1.0/crds-1.3.0-rc.1.yaml":  "1.3.0-rc.1",
		"../project-v2.1/api/v1/...": "v2.1",
		"old/crds.yaml.gz":           "crds",
	} {
		if got := versionIn(path); got != want {
			t.Errorf("%s goes by %q, want %q", path, got, want)
		}
	}
}
