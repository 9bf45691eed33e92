package docs_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/cli"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/testmod"
)

const examplesPath = "../internal/diag/examples.txt"

func findingNames() []string {
	names := lint.Names(lint.Rules())
	for _, section := range diag.Sections() {
		names = append(names, section.Names.List()...)
	}
	return names
}

// readExamples returns the entries by name, each as an archive whose comment is the way out.
// It reads the file, since after -update the embedded copy is out of date.
func readExamples(t *testing.T) (text string, entries map[string]string) {
	t.Helper()
	data, err := os.ReadFile(examplesPath)
	if err != nil {
		t.Fatal(err)
	}
	entries = map[string]string{}
	for _, entry := range strings.Split(string(data), "\n== ")[1:] {
		name, rest, _ := strings.Cut(entry, "\n")
		entries[name] = rest
	}
	return string(data), entries
}

func TestEachFindingHasAnExampleThatCausesIt(t *testing.T) {
	text, entries := readExamples(t)
	for name := range entries {
		if !slices.Contains(findingNames(), name) {
			t.Errorf("%s has an example of %s, which is no finding", examplesPath, name)
		}
	}
	var mu sync.Mutex
	t.Cleanup(func() {
		if *update {
			checkPage(t, examplesPath, text)
		}
	})
	for _, name := range findingNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive := txtar.Parse([]byte(entries[name]))
			if len(archive.Comment) == 0 || len(archive.Files) == 0 {
				t.Fatalf("%s needs an entry with a way out and an example", examplesPath)
			}
			last := &archive.Files[len(archive.Files)-1]
			if last.Name == "not run" {
				t.Skip("no module alone causes this finding")
			}
			got := runExample(t, name, testmod.Files(archive))
			if got != string(last.Data) && !*update {
				t.Errorf("the example shows\n%s\nbut prints this; -update accepts it:\n%s", last.Data, got)
			}
			last.Data = []byte(got)
			mu.Lock()
			defer mu.Unlock()
			text = strings.Replace(text, "== "+name+"\n"+entries[name], "== "+name+"\n"+string(txtar.Format(archive)), 1)
		})
	}
}

// runExample runs the commands of an example, and returns them with the first finding of the name that the last one prints.
func runExample(t *testing.T, name string, sections map[string]string) string {
	dir := testmod.FromFiles(t, moduleOf(sections, "- "))
	if strings.Contains(sections["commands"], "git:") {
		git := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git add . && git commit -qm release")
		git.Dir, git.Env = dir, append(os.Environ(), testmod.GitEnv...)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		testmod.Write(t, dir, moduleOf(sections, "+ "))
	}
	var commands, out string
	for line := range strings.Lines(sections["commands"]) {
		if args, ok := strings.CutPrefix(line, "$ crdwright "); ok {
			commands, out = commands+line, run(dir, strings.Fields(args)...)
		}
	}
	// These findings are about the part of the module that no example shows.
	out = regexp.MustCompile(`.*(field Widget\.(Spec|ObjectMeta) |need controller-runtime).*`).ReplaceAllString(out, "")
	inText := regexp.MustCompile(`\b(?:error|warning|safe): .* \[` + name + `\]\n`).FindString(out)
	inJSON := regexp.MustCompile(`"name":"` + name + `"[^\n]*?"message":"[^"]*"`).FindString(out)
	if inText+inJSON == "" {
		t.Fatalf("the example does not cause the finding:\n%s", out)
	}
	return commands + strings.ReplaceAll(cmp.Or(inText, "... "+inJSON+" ...\n"), dir+"/", "")
}

// run runs crdwright inside the test's process, and returns all that it prints.
func run(dir string, args ...string) string {
	var stdout, stderr bytes.Buffer
	cli.Run(cli.Env{Dir: dir, Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }}, args)
	return stdout.String() + stderr.String()
}

// moduleOf returns the files of an example. Of the lines of Go that start with "- " or "+ ", it keeps those of one side.
func moduleOf(sections map[string]string, side string) map[string]string {
	files, code := map[string]string{}, map[string]string{}
	for name, text := range sections {
		if strings.Contains(name, ".") {
			files[name] = text
			continue
		}
		code[name] = regexp.MustCompile(`(?m)^[-+] .*\n`).ReplaceAllStringFunc(text, func(line string) string {
			if kept, ok := strings.CutPrefix(line, side); ok {
				return kept
			}
			return ""
		})
	}
	if _, ok := code["body of ConvertTo"]; ok {
		code["markers of Widget"] += "// +crdwright:conversion:service=webhook,namespace=system\n"
		code["declarations"] += fmt.Sprintf(conversionMethods, code["body of ConvertTo"], code["body of ConvertFrom"])
	}
	if _, ok := code["fields of WidgetSpec in v2"]; ok {
		if _, ok := code["markers of Widget in v2"]; !ok {
			code["markers of Widget in v2"] = "// +kubebuilder:storageversion\n"
		}
		if strings.Contains(code["declarations"], "ConvertTo") {
			code["declarations in v2"] = "func (*Widget) Hub() {}\n"
		}
		files["api/v2/types.go"] = packageOf("v2", func(section string) string { return code[section+" in v2"] })
	}
	files["api/v1/types.go"] = packageOf("v1", func(section string) string { return code[section] })
	return files
}

const conversionMethods = `
type Hub interface{ Hub() }

func (src *Widget) ConvertTo(hub Hub) error {
	dst := hub.(*v2.Widget)
	dst.ObjectMeta = src.ObjectMeta
	%sreturn nil
}

func (dst *Widget) ConvertFrom(hub Hub) error {
	src := hub.(*v2.Widget)
	dst.ObjectMeta = src.ObjectMeta
	%sreturn nil
}
`

const widgetTypes = `// +kubebuilder:object:root=true
%stype Widget struct {
	metav1.TypeMeta   ~json:",inline"~
	metav1.ObjectMeta ~json:"metadata,omitempty"~

	Spec WidgetSpec ~json:"spec"~
%s}

%stype WidgetSpec struct {
%s}

%s`

// packageOf returns the Go file of one version, with the imports that its sections use.
func packageOf(version string, section func(string) string) string {
	body := fmt.Sprintf(strings.ReplaceAll(widgetTypes, "~", "`"), section("markers of Widget"), section("fields of Widget"),
		section("markers of WidgetSpec"), section("fields of WidgetSpec"), section("declarations"))
	head := "// +groupName=example.com\n" + section("markers of the package") + "package " + version + "\n\n"
	for _, imported := range [][2]string{
		{"cmp", "cmp"}, {"errors", "errors"}, {"strings", "strings"}, {"time", "time"}, {"corev1", "k8s.io/api/core/v1"},
		{"metav1", "k8s.io/apimachinery/pkg/apis/meta/v1"}, {"v2", testmod.Path + "/api/v2"},
	} {
		if strings.Contains(body, imported[0]+".") {
			head += fmt.Sprintf("import %s %q\n", imported[0], imported[1])
		}
	}
	return head + "\n" + body
}
