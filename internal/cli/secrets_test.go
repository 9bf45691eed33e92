package cli_test

import (
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/testmod"
)

// Each input has a fault, and one of these values near it.
var secretValues = []string{"hunter2", "90817263", "0x5ec2e7"}

func TestNoReportShowsASecret(t *testing.T) {
	t.Parallel()
	const head = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
	for name, files := range map[string]map[string]string{
		"not base64":         {"a.yaml": head + "data:\n  password: hunter2!\n"},
		"a number":           {"a.yaml": head + "stringData:\n  pin: 90817263\n"},
		"a respelt number":   {"a.yaml": head + "stringData:\n  pin: 0x5ec2e7\n"},
		"a list":             {"a.yaml": head + "stringData:\n  all: [hunter2]\n"},
		"no map":             {"a.yaml": head + "stringData: hunter2\n"},
		"a key twice":        {"a.yaml": head + "stringData:\n  a: hunter2\n  a: hunter2\n"},
		"a misspelt field":   {"a.yaml": head + "stringdata: {a: hunter2}\n"},
		"an open quote":      {"a.yaml": head + "stringData:\n  a: \"hunter2\n"},
		"an alias":           {"a.yaml": head + "stringData:\n  a: *hunter2\n"},
		"a tag":              {"a.yaml": head + "stringData:\n  a: !!int hunter2\n"},
		"the kind last":      {"a.yaml": "data: {a: hunter2!}\napiVersion: v1\nmetadata: {name: a}\nkind: Secret\n"},
		"a wrong version":    {"a.yaml": "{apiVersion: v2, kind: Secret, metadata: {name: a}, stringData: {a: hunter2}}\n"},
		"a missing ---":      {"a.yaml": head + "stringData: {a: 90817263}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\n"},
		"one line of JSON":   {"a.json": `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"Bad_Name"},"stringData":{"a":"hunter2"}}`},
		"broken JSON":        {"a.json": `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},"stringData":{"a":"hunter2}}`},
		"a list of objects":  {"a.json": `{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},"stringData":{"a":"hunter2"}},{"apiVersion":"v1","kind":"Pod","metadata":{"name":"b"},"spec":1}]}`},
		"a stream on a line": {"a.json": `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},"stringData":{"a":"hunter2"}} {"apiVersion":"v1","kind":"Pod","metadata":{"name":"b"},"spec":1}`},
		"a variable":         {"a.yaml": head + "stringData:\n  pin: ${PIN}\n"},
		"a variable in a Pod": {
			"a.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  name: A_${WORD}\nspec:\n  containers:\n  - name: a\n    ports:\n    - containerPort: ${PIN}\n      hostPort: ${WORD}\n",
		},
		"a variable in a key":  {"a.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  ${WORD}: 1\n"},
		"a variable in a kind": {"a.yaml": "apiVersion: v1\nkind: ${WORD}\nmetadata: {name: a}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testmod.Write(t, dir, files)
			for _, format := range []string{"text", "json", "sarif", "github", "junit"} {
				r := runIn(dir, nil, "validate", "--strict", "--format", format, "--var", "PIN=90817263", "--var", "WORD=hunter2", ".")
				if r.code == 0 || !strings.Contains(r.stdout, "a.") {
					t.Fatalf("%s: exit %d without a finding\n%s", format, r.code, r.stderr)
				}
				// The second number is the hexadecimal one as it is read.
				for _, value := range append([]string{"6210279"}, secretValues...) {
					if strings.Contains(r.stdout+r.stderr, value) {
						t.Errorf("%s shows %s:\n%s%s", format, value, r.stdout, r.stderr)
					}
				}
			}
		})
	}
}

func TestAMalformedVariableIsNotQuoted(t *testing.T) {
	t.Parallel()
	r := runIn(t.TempDir(), nil, "validate", "--var", "hunter2", ".")
	if r.code != 2 || !strings.Contains(r.stderr, "--var") || strings.Contains(r.stderr, "hunter2") {
		t.Errorf("exit %d: %s", r.code, r.stderr)
	}
}
