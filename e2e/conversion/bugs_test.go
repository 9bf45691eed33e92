package conversion

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestVerifyFindsPlantedBugs edits the example's conversion, which is built against the real controller-runtime.
func TestVerifyFindsPlantedBugs(t *testing.T) {
	const file, keepZone = "api/v1/backup_conversion.go", "\tif from.Spec.TimeZone != \"\" {\n"
	for name, c := range map[string]struct {
		edits []string
		want  []string
	}{
		"none": {},
		"a dropped field": {
			[]string{", Keep: from.Spec.Keep", ""},
			[]string{"conversionloss v1 .spec.keep", "conversionloss v2 .spec.keep"},
		},
		"a panic when one field is set alone": {
			[]string{keepZone, keepZone + "_ = *from.Spec.Keep\n"},
			[]string{"conversionpanic v2 .spec.timeZone"},
		},
		"stale data": {
			[]string{
				keepZone, "metav1.SetMetaDataAnnotation(&b.ObjectMeta, \"schedule\", from.Spec.Schedule)\n" + keepZone,
				"\tdelete(", "if s := b.Annotations[\"schedule\"]; s != \"\" { to.Spec.Schedule = s }\ndelete(to.Annotations, \"schedule\")\ndelete(",
			},
			[]string{"conversionstale v1 .spec.cron"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := example(t)
			harness.Files{file: strings.NewReplacer(c.edits...).Replace(harness.ReadFiles(t, dir)[file])}.Write(t, dir)
			for seed := range 3 {
				var report struct {
					Summary  struct{ Conversions int }
					Findings []struct {
						Name     string
						Examples []struct{ APIVersion, Path string }
					}
				}
				r := harness.Crdwright(t).In(dir, "verify", "--format=json", fmt.Sprint("--seed=", seed), "./api/...").Run(t)
				if err := json.Unmarshal([]byte(r.Stdout), &report); err != nil || report.Summary.Conversions != 1 {
					t.Fatalf("%v\n%s%s", err, r.Stdout, r.Stderr)
				}
				var got []string
				for _, f := range report.Findings {
					got = append(got, fmt.Sprint(f.Name, " ", strings.TrimPrefix(f.Examples[0].APIVersion, "example.com/"), " ", f.Examples[0].Path))
				}
				if slices.Sort(got); !slices.Equal(got, c.want) || r.ExitCode != min(len(c.want), 1) {
					t.Errorf("seed %d: exit code %d with %q, want %q", seed, r.ExitCode, got, c.want)
				}
			}
		})
	}
}
