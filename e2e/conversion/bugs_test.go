package conversion

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

type report struct {
	Summary  struct{ Conversions int }
	Findings []struct {
		Name, Message string
		Examples      []struct {
			APIVersion, Path string
			Manifest         json.RawMessage
		}
	}
}

func verify(t *testing.T, dir string, args ...string) (r report, result harness.Result) {
	t.Helper()
	result = harness.Crdwright(t).In(dir, "verify", "--format=json").With(args...).Run(t)
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil {
		t.Fatalf("%v\n%s%s", err, result.Stdout, result.Stderr)
	}
	return r, result
}

// lines returns the name of each finding, with the version and the path of each of its examples.
func (r report) lines() (lines []string) {
	for _, f := range r.Findings {
		line := f.Name
		for _, e := range f.Examples {
			line += " " + strings.TrimPrefix(e.APIVersion, "example.com/") + " " + e.Path
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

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
			[]string{"conversionloss v1 .spec.keep v2 .spec.keep"},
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
			dir := handWritten(t)
			harness.Files{file: strings.NewReplacer(c.edits...).Replace(harness.ReadFiles(t, dir)[file])}.Write(t, dir)
			for seed := range 3 {
				r, result := verify(t, dir, fmt.Sprint("--seed=", seed), "./api/...")
				if got := r.lines(); !slices.Equal(got, c.want) || result.ExitCode != min(len(c.want), 1) || r.Summary.Conversions != 1 {
					t.Errorf("seed %d: exit code %d with %q, want %q", seed, result.ExitCode, got, c.want)
				}
			}
		})
	}
}
