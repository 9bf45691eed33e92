package conversion

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// converters registers one function that is not exported and one literal, which drops the time zone, in an internal package.
const converters = `package convert

import (
	"context"
	"errors"

	webhook "sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	old "example.com/backup/api/v1"
	"example.com/backup/api/v2"
)

var LookUp = func() error { return errors.New("no client is set") }

var Backup = webhook.NewHubSpokeConverter(&v2.Backup{},
	webhook.NewSpokeConverter(&old.Backup{}, func(_ context.Context, from *v2.Backup, to *old.Backup) error {
		to.ObjectMeta, to.Spec = from.ObjectMeta, old.BackupSpec{Cron: from.Spec.Schedule, Keep: from.Spec.Keep}
		return nil
	}, toHub),
)

func toHub(ctx context.Context, from *old.Backup, to *v2.Backup) error {
	to.ObjectMeta, to.Spec = from.ObjectMeta, v2.BackupSpec{Schedule: from.Spec.Cron, Keep: from.Spec.Keep}
	return ctx.Err()
}
`

func TestVerifyRunsConverterFunctions(t *testing.T) {
	const lost = "conversionloss v2 .spec.timeZone"
	for name, c := range map[string]struct {
		edits        []string
		keepsMethods bool
		want, says   string
	}{
		"alone":                     {want: lost, says: `"file":"internal/convert/convert.go","line":16`},
		"before lossless methods":   {keepsMethods: true, want: lost},
		"with a stand-in":           {edits: []string{"ctx.Err()", "LookUp()"}, want: "skipped", says: "--import"},
		"made at run time":          {edits: []string{"toHub),", "made),", "var LookUp", "var made = toHub\nvar LookUp"}, want: "skipped", says: "run time"},
		"in a program of their own": {edits: []string{"package convert", "package main"}, want: "skipped", says: "package main"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := handWritten(t)
			harness.Files{"internal/convert/convert.go": strings.NewReplacer(c.edits...).Replace(converters)}.Write(t, dir)
			if !c.keepsMethods {
				if err := os.Remove(filepath.Join(dir, "api/v1/backup_conversion.go")); err != nil {
					t.Fatal(err)
				}
			}
			r, result := verify(t, dir, "./api/...")
			if !slices.Equal(r.lines(), []string{c.want}) || !strings.Contains(result.Stdout, c.says) {
				t.Errorf("want %q with %q, got:\n%s", c.want, c.says, result.Stdout)
			}
		})
	}
}

// The example serves its conversion through controller-runtime, which calls only the methods that take its own interface.
func TestACopyOfTheHubInterfaceIsRefused(t *testing.T) {
	const file = "api/v1/backup_conversion.go"
	dir := handWritten(t)
	edit := strings.NewReplacer("hub conversion.Hub", "hub interface{ conversion.Hub }")
	harness.Files{file: edit.Replace(harness.ReadFiles(t, dir)[file])}.Write(t, dir)
	if r, result := verify(t, dir, "./api/..."); !slices.Equal(r.lines(), []string{"conversioninterface"}) || result.ExitCode != 1 {
		t.Errorf("exit code %d with:\n%s", result.ExitCode, result.Stdout)
	}
}
