package cli_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/testmod"
)

// A hintCase is a source with one problem, and a way to follow the hint about it.
type hintCase struct {
	// source holds declarations, or else the fields of WidgetSpec. ' stands for a backquote.
	// What the hint names takes the place of each «...», or else becomes an argument.
	source string
	// named finds that in the hint. value completes it.
	named, value string
	args         string
}

const (
	validationPrefix = "// +kubebuilder:validation:"
	toFill           = "// «»\n"
	marked           = `(\+[\w:]+(?:=[^\s,?]*)?)`
	toEnd            = `(\+[\w:]+=.*?)(?:, or .*|\?)?$`
	aString          = "F string 'json:\"f,omitempty\"'\n"
	aRule            = "// +kubebuilder:rbac:"
	aHook            = "// +kubebuilder:webhook:name=a.example.com,mutating=false,versions=v1,verbs=create,failurePolicy=fail,sideEffects=None,"
	meta             = "metav1.TypeMeta 'json:\",inline\"'\nmetav1.ObjectMeta 'json:\"metadata\"'\n"
	opaque           = "\nfunc (*T) UnmarshalJSON([]byte) error { return errors.New(\"no\") }\n"
)

func fieldOf(goType string) string { return "F " + goType + " 'json:\"f,omitempty\"'\n" }

// specOf declares WidgetSpec before other declarations.
func specOf(fields, rest string) string {
	return "type WidgetSpec struct {\n" + fields + "}\n\n" + rest
}

func gadget(markers string) string {
	return specOf(aString, markers+"\ntype Gadget struct {\n"+meta+"Spec WidgetSpec 'json:\"spec\"'\n}\n")
}

// large returns a spec of some 400 kB, most of it in descriptions below one field.
func large(fieldType string, uses int) string {
	var fields string
	for i := range uses {
		fields += fmt.Sprintf("F%d %s 'json:\"f%[1]d\"'\n", i, fieldType)
	}
	return specOf(toFill+fieldOf("Large"), "type Large struct {\n"+fields+"}\n\n// "+strings.Repeat("A sentence. ", 1000)+"\ntype Wordy string\n")
}

var hintCases = map[string]hintCase{
	"misspelt marker":    {source: "// «+kubebuilder:validation:MaxLenght=»3\n" + aString, named: `(\+[\w:]+=)`},
	"repeated enum":      {source: "// «+kubebuilder:validation:Enum=a\n" + validationPrefix + "Enum=b»\n" + aString, named: marked},
	"sibling":            {source: "// «+kubebuilder:validation:MaxItems=3»\n" + aString, named: marked},
	"for items":          {source: "// «+kubebuilder:validation:Pattern=a»\n" + fieldOf("[]string"), named: marked},
	"not for items":      {source: "// «+kubebuilder:validation:items:MaxLength=3»\n" + aString, named: marked},
	"tag without effect": {source: "// +k8s:maxLength=3\n" + toFill + aString, named: marked},
	"default by name":    {source: specOf("// «+default=ref(A)»\n"+aString, "const A = \"a\"\n"), named: marked},
	"enum tag":           {source: specOf(fieldOf("T"), "// +enum\n"+toFill+"type T string\n\nconst A T = \"a\"\n"), named: marked},
	"narrower enum":      {source: specOf("// «+kubebuilder:validation:Enum=a»\n"+fieldOf("T"), validationPrefix+"Enum=a;b\ntype T string\n"), named: toEnd},
	"key without map":    {source: specOf(toFill+"// +listMapKey=f\n"+fieldOf("[]T"), "type T struct {\nF string 'json:\"f\"'\n}\n"), named: marked},
	"optional key":       {source: specOf("// +listType=map\n// +listMapKey=f\n"+fieldOf("[]T"), "type T struct {\n"+toFill+aString+"}\n"), named: marked},
	"atomic list":        {source: specOf("// «+listType=map\n// +listMapKey=f»\n"+fieldOf("[]T"), "type T struct {\n"+aString+"}\n"), named: `or use ` + marked},
	"unique items":       {source: "// «+kubebuilder:validation:UniqueItems=true»\n" + fieldOf("[]string"), named: marked},
	"no type":            {source: validationPrefix + "Schemaless\n" + toFill + fieldOf("json.RawMessage"), named: `anything with ` + marked},
	"float marker":       {source: toFill + fieldOf("float64"), named: marked},
	"float argument":     {source: fieldOf("float64"), named: `crd:(\S+)`},
	"float policy":       {source: fieldOf("float64"), named: `crd:(\S+)`, args: "crd:floats=error"},
	"unknown format":     {source: "// «+kubebuilder:validation:Format=binary»\n" + fieldOf("[]byte"), named: marked},
	"misspelt format":    {source: "// «+kubebuilder:validation:Format=hostnme»\n" + aString, named: marked},
	"rule on bytes":      {source: validationPrefix + "XValidation:rule=\"self == oldSelf\"\n" + toFill + fieldOf("[]byte"), named: marked},
	"costly rule":        {source: validationPrefix + "XValidation:rule=\"self.contains(self)\"\n" + validationPrefix + "«Format=password»\n" + aString, named: `(MaxLength)`, value: "=9"},
	"rule on metadata":   {source: validationPrefix + "XValidation:rule=\"has(self.name)\"\n" + fieldOf("metav1.ObjectMeta"), named: `crd:(\S+)`},
	"newer library":      {source: validationPrefix + "XValidation:rule=\"isSemver(self)\"\n" + aString, named: `(--\S+)`, args: "--kubernetes-version=1.30"},
	"selectable field":   {source: gadget("// +kubebuilder:selectablefield:JSONPath=.spec.f"), named: `(--\S+)`, args: "--kubernetes-version=1.30"},
	"integer keys":       {source: toFill + fieldOf("map[uint16]string"), named: toEnd},
	"text codec":         {source: toFill + fieldOf("regexp.Regexp"), named: marked, value: "^a+$"},
	"text codec, enum":   {source: toFill + fieldOf("regexp.Regexp"), named: `or ` + marked, value: "a;b"},
	"library number":     {source: toFill + fieldOf("*big.Int"), named: marked},
	"library numbers":    {source: toFill + fieldOf("[]big.Int"), named: marked},
	"number as string":   {source: "// «+kubebuilder:validation:Type=string»\n" + fieldOf("big.Int"), named: marked},
	"opaque struct":      {source: specOf(fieldOf("T"), toFill+"type T struct{ a int }\n"+opaque), named: marked, value: "string\n" + validationPrefix + "Enum=a"},
	"opaque number":      {source: specOf(fieldOf("T"), toFill+"type T int\n"+opaque), named: marked, value: "0\n" + validationPrefix + "Maximum=9"},
	"tagged struct":      {source: specOf(fieldOf("T"), toFill+"type T struct {\n"+aString+"}\n"+opaque), named: marked},
	"kind with codec":    {source: specOf(aString, toFill+"type T struct {\n"+meta+"}\n"+opaque), named: marked},
	"marshaler only":     {source: specOf(toFill+fieldOf("T"), "type T int\n\nfunc (T) MarshalJSON() ([]byte, error) { return nil, nil }\n"), named: marked},
	"free-form struct": {
		source: specOf(toFill+fieldOf("T"), "type T struct{ M map[string]any 'json:\"-\"' }\n\nfunc (t *T) UnmarshalJSON(b []byte) error { return json.Unmarshal(b, &t.M) }\n"),
		named:  marked,
	},
	"wrapped number": {
		source: specOf(toFill+fieldOf("T"), "type T struct{ n int8 }\n\nfunc (t *T) UnmarshalJSON(b []byte) error { return json.Unmarshal(b, &t.n) }\n"),
		named:  marked,
	},
	"null":              {source: "// «+nullable»\n" + fieldOf("metav1.Duration"), named: `remove ()\+nullable`},
	"schemaless":        {source: validationPrefix + "«Schemaless»\n// +kubebuilder:pruning:PreserveUnknownFields\n" + fieldOf("map[string]int"), named: `remove ()Schemaless`, value: "MaxProperties=9"},
	"open metadata":     {source: "// «+kubebuilder:pruning:PreserveUnknownFields»\n" + fieldOf("metav1.ObjectMeta"), named: `remove ()PreserveUnknownFields`},
	"column path":       {source: gadget("// +kubebuilder:printcolumn:name=A,type=string,«JSONPath=.spek.f»"), named: "(JSONPath=`.*`)"},
	"column type":       {source: gadget("// +kubebuilder:printcolumn:name=A,«type=integer»,JSONPath=.spec.f"), named: `(type=\w+)`},
	"short name":        {source: gadget("// «+kubebuilder:resource:shortName=widget»"), named: marked, value: "g"},
	"plural":            {source: gadget("// «+kubebuilder:resource:path=widgets»"), named: marked, value: "gadgets"},
	"imported docs":     {source: large("metav1.Condition", 250), named: `crd:(descriptions=own)`},
	"docs of one field": {source: large("Wordy", 30), named: `with ` + marked},
	"long docs":         {source: large("Wordy", 30), named: `crd:(maxDescLen=\d+)`},
	"docs beyond etcd":  {source: large("Wordy", 140), named: `crd:(maxDescLen=\d+)`},
	"rbac group":        {source: specOf("", aRule+"«groups=core»,resources=deployments,verbs=get\n"), named: `(groups=\S+)`},
	"rbac version":      {source: specOf("", aRule+"«groups=v1»,resources=pods,verbs=get\n"), named: `(groups="")`},
	"rbac without any":  {source: specOf("", aRule+"resources=pods,«verbs=get»\n"), named: `(groups="")`, value: ",verbs=get"},
	"rbac list":         {source: specOf("", aRule+"groups=apps,resources=deployments,«verbs=\"get,list\"»\n"), named: `(verbs=[\w;]+)`},
	"webhook group":     {source: specOf("", aHook+"admissionReviewVersions=v1,path=/a,resources=jobs,«groups=apps»\n"), named: `(groups=\S+)`},
	"webhook path":      {source: specOf("", aHook+"admissionReviewVersions=v1,resources=jobs,groups=batch,«path=a»\n"), named: `(path=\S+)`},
	"review versions":   {source: specOf("", aHook+"resources=jobs,groups=batch,path=/a,«admissionReviewVersions={}»\n"), named: `(admissionReviewVersions=\S+)`},

	// These have packages of their own.
	"storage version":  {source: gadget("«»") + "-- v2 --\n// +groupName=example.com\npackage v2\n\nIMPORTS\ntype Gadget struct {\n" + meta + "}\n", named: marked},
	"internal version": {source: gadget("") + "-- in --\n// +groupName=example.com\n" + toFill + "package in\n\nIMPORTS\ntype Gadget struct {\nmetav1.TypeMeta\nmetav1.ObjectMeta\n}\n", named: marked},
	"group without dot": {
		source: specOf("", "") + "-- v2 --\n// «+groupName=a»\npackage v2\n\nIMPORTS\ntype Gadget struct {\n" + meta + "}\n", named: marked,
	},
	"protected group": {
		source: specOf("", "") + "-- v2 --\n// +groupName=a.k8s.io\npackage v2\n\nIMPORTS\n" + toFill + "type Gadget struct {\n" + meta + "}\n",
		named:  `(\+[^<]+)<`, value: `https://example.com/approval"`,
	},
	"no served version": {source: gadget("// «+kubebuilder:unservedversion»"), named: `remove ()\+kubebuilder:unservedversion`},
}

func TestHintsWork(t *testing.T) {
	t.Parallel()
	slot := regexp.MustCompile(`(?s)«(.*?)»`)
	for name, c := range hintCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			args := strings.Fields(c.args)
			before := findingsOf(t, slot.ReplaceAllString(c.source, "$1"), args)
			if len(before) != 1 {
				t.Fatalf("want one finding, got %+v", before)
			}
			parts := regexp.MustCompile("(?m)" + c.named).FindStringSubmatch(before[0].Hint)
			if parts == nil {
				t.Fatalf("the hint names no %s: %+v", c.named, before[0])
			}
			named, source := parts[1]+c.value, slot.ReplaceAllString(c.source, "$1")
			switch {
			case strings.HasPrefix(named, "--"):
				args = []string{named}
			case strings.HasPrefix(c.named, "crd:"):
				args = []string{"crd:" + named}
			case strings.Contains(c.source, "\n«»"):
				source = slot.ReplaceAllLiteralString(c.source, "// "+named)
			default:
				source = slot.ReplaceAllLiteralString(c.source, named)
			}
			// A CRD that is just small enough for etcd is still too large for an annotation.
			after := slices.DeleteFunc(findingsOf(t, source, args), func(f hintedFinding) bool { return before[0].Name == "crdstorage" && f.Name == "crdsize" })
			if len(after) > 0 {
				t.Errorf("after %q, which is from %+v:\n%+v", named, before[0], after)
			}
		})
	}
}

type hintedFinding struct{ Name, Message, Hint string }

func findingsOf(t *testing.T, source string, args []string) []hintedFinding {
	t.Helper()
	const imports = `import ("encoding/json"; "errors"; "math/big"; "regexp"; metav1 "k8s.io/apimachinery/pkg/apis/meta/v1")` + "\n"
	if !strings.Contains(source, "type WidgetSpec") {
		source = specOf(source, "")
	}
	// The quotes within a rule stay.
	source = regexp.MustCompile(`'(json:\S+)'`).ReplaceAllString(strings.ReplaceAll(source, "IMPORTS", imports), "`$1`")
	source, other, _ := strings.Cut(source, "-- ")
	files := map[string]string{"v1/widget.go": testmod.Widget, "v1/spec.go": "package v1\n\n" + imports + "\n" + source}
	if folder, text, ok := strings.Cut(other, " --\n"); ok {
		files[folder+"/types.go"] = text
	}
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "crd:") }) {
		args = append(args, "crd")
	}
	r := runIn(testmod.FromFiles(t, files), nil, append(args, "--format=json", "rbac:roleName=a", "webhook", "paths=./...", "output:none")...)
	var report struct{ Findings []hintedFinding }
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, r.stderr)
	}
	return report.Findings
}
