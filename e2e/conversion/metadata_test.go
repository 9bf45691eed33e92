package conversion

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestMetadataVerdictsAreTheServers has the example's conversion change one part of the metadata, which the schedule chooses.
// verify must report just those changes for which the server fails a read.
func TestMetadataVerdictsAreTheServers(t *testing.T) {
	changes := map[string]string{
		"version":     `b.APIVersion = from.APIVersion`,
		"kind":        `b.Kind = "Other"`,
		"name":        `b.Name = "other"`,
		"namespace":   `b.Namespace = ""`,
		"uid":         `b.UID = ""`,
		"label":       `metav1.SetMetaDataLabel(&b.ObjectMeta, "c", "no value")`,
		"annotation":  `metav1.SetMetaDataAnnotation(&b.ObjectMeta, "no key", "a")`,
		"validlabel":  `metav1.SetMetaDataLabel(&b.ObjectMeta, "c", "d")`,
		"finalizer":   `b.Finalizers = []string{"no finalizer"}`,
		"bookkeeping": `b.ResourceVersion, b.Generation, b.CreationTimestamp = "", 0, metav1.Time{}`,
	}
	names, cases := []string{"none"}, ""
	for name, code := range changes {
		names = append(names, name)
		cases += fmt.Sprintf("case %q:\n%s\n", name, code)
	}
	dir, server := handWritten(t), harness.SharedServer(t)
	const last = "\tif from.Spec.TimeZone != \"\" {\n"
	edit := strings.NewReplacer("MinLength=1", "Enum="+strings.Join(names, ";"), last, "switch from.Spec.Schedule {\n"+cases+"}\n"+last)
	files := harness.ReadFiles(t, dir)
	for _, name := range []string{"api/v1/backup_conversion.go", "api/v1/backup_types.go", "api/v2/backup_types.go"} {
		harness.Files{name: edit.Replace(files[name])}.Write(t, dir)
	}
	r, _ := verify(t, dir, "./api/...")
	reported := ""
	for _, f := range r.Findings {
		if f.Name != "conversionmetadata" {
			t.Errorf("%s: %s", f.Name, f.Message)
			continue
		}
		reported += string(f.Examples[0].Manifest)
	}
	v1, v2 := serve(t, server, dir)
	for _, name := range names {
		const manifest = `{"apiVersion":"example.com/v2","kind":"Backup","metadata":{"name":%q},"spec":{"schedule":%[1]q}}`
		if _, err := server.Do(http.MethodPost, v2, fmt.Sprintf(manifest, name)); err != nil {
			t.Fatal(err)
		}
		if name == "none" {
			server.Await(t, v1+"/none")
		}
		_, err := server.Do(http.MethodGet, v1+"/"+name, "")
		if isReported := strings.Contains(reported, fmt.Sprintf(":%q}", name)); isReported != (err != nil) {
			t.Errorf("%s: reported: %t, but the server says: %v", name, isReported, err)
		}
	}
}
