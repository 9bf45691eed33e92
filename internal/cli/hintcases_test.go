package cli_test

import (
	"fmt"
	"path"
	"strings"
)

// A hintCase is a source with one problem, and a way to follow the hint about it.
type hintCase struct {
	// source holds declarations, or else the fields of WidgetSpec. ' stands for a backquote.
	// Other files follow as in a txtar archive. What the hint names takes the place of each «...» in args, or else in source.
	// Without any, it becomes an argument.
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
	aJobHook         = "admissionReviewVersions=v1,groups=batch,resources=jobs,"
	builders         = "// +kubebuilder:ac:generate=true\n// +kubebuilder:ac:output:package"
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

// inPackage returns a file in which another package declares Gadget.
func inPackage(dir, onPackage, onKind string) string {
	return fmt.Sprintf("-- %s/types.go --\n// +groupName=example.com\n%s\npackage %s\n\nIMPORTS\n%s\ntype Gadget struct {\n%s}\n", dir, onPackage, path.Base(dir), onKind, meta)
}

// disagreeing returns a stored v2 of Gadget with some methods, and a v1 with a marker and one more field.
func disagreeing(methods, marker string) string {
	return inPackage("v2", "", "// +kubebuilder:storageversion") + methods +
		"-- v1/gadget.go --\npackage v1\n\nIMPORTS\n// " + marker + "\ntype Gadget struct {\n" + meta + aString + "}\n"
}

// gadgets returns the file of a CRD for schemapatch.
func gadgets(versions ...string) string {
	return "-- crds/gadgets.yaml --\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: example.com\n  names: {kind: Gadget}\n" +
		"  versions: [{name: " + strings.Join(versions, ", schema: {}}, {name: ") + ", schema: {}}]\n"
}

// manyIntegers returns a spec that etcd stores only without the ranges of its fields.
func manyIntegers() string {
	var outer, inner string
	for i := range 160 {
		outer += fmt.Sprintf("F%d Inner 'json:\"f%[1]d,omitempty\"'\n", i)
		inner += fmt.Sprintf("F%d int32 'json:\"f%[1]d,omitempty\"'\n", i)
	}
	return specOf(outer, "type Inner struct {\n"+inner+"}\n")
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
	"an enum whose values are all gated": {
		source: specOf(fieldOf("T"), toFill+"// +k8s:enum\ntype T string\n\n// +crdwright:gate=G\nconst A T = \"a\"\n"), named: marked,
	},
	"a gated constant without an enum": {
		source: specOf(fieldOf("T"), toFill+"type T string\n\nconst A T = \"a\"\n\n// +crdwright:gate=G\nconst B T = \"b\"\n"), named: marked,
	},
	"a rule on a gated field": {
		source: "// «»+kubebuilder:validation:XValidation:rule=\"has(self.f)\"\n" + specOf("// +crdwright:gate=G\n"+aString, ""), named: `(\+k8s:\S+)$`,
	},
	"misspelt marker":    {source: "// «+kubebuilder:validation:MaxLenght=»3\n" + aString, named: `(\+[\w:]+=)`},
	"repeated enum":      {source: "// «+kubebuilder:validation:Enum=a\n" + validationPrefix + "Enum=b»\n" + aString, named: marked},
	"sibling":            {source: "// «+kubebuilder:validation:MaxItems=3»\n" + aString, named: marked},
	"for items":          {source: "// «+kubebuilder:validation:Pattern=a»\n" + fieldOf("[]string"), named: marked},
	"not for items":      {source: "// «+kubebuilder:validation:items:MaxLength=3»\n" + aString, named: marked},
	"tag without effect": {source: "// +k8s:maxLength=3\n" + toFill + aString, named: marked, args: "--compat"},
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
	"rule on bytes":      {source: validationPrefix + "XValidation:rule=\"self == oldSelf\"\n// +required\n" + toFill + fieldOf("[]byte"), named: marked},
	"costly rule":        {source: validationPrefix + "XValidation:rule=\"self.contains(self)\"\n" + validationPrefix + "«Format=password»\n" + aString, named: `(MaxLength)`, value: "=9"},
	"rule on metadata":   {source: validationPrefix + "XValidation:rule=\"has(self.name)\"\n" + fieldOf("metav1.ObjectMeta"), named: `crd:(\S+)`, args: "crd:generateEmbeddedObjectMeta=false"},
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
	"webhook target":    {source: specOf("", aHook+"admissionReviewVersions=v1,resources=jobs,«groups=batch»\n"), named: `give (path=)`, value: "/a,groups=batch"},
	"webhook service":   {source: specOf("", aHook+aJobHook+"serviceName=a,«url=\"https://a\"»\n"), named: `give (path=)`, value: "/a"},
	"webhook patch":     {source: specOf("", aHook+aJobHook+"path=/a,«patch=`[]`»\n"), named: "(patch=`.*`)"},
	"webhook list":      {source: specOf("", aHook+"admissionReviewVersions=v1,path=/a,groups=batch,«resources=\"jobs,cronjobs\"»\n"), named: `(resources=[\w;]+)`},
	"side effects":      {source: specOf("", strings.Replace(aHook, "None", "«Some»", 1)+aJobHook+"path=/a\n"), named: `use (\w+)`},
	"rbac verbs":        {source: specOf("", aRule+"groups=apps,resources=deployments,«verbs={}»\n"), named: `(verbs=\S+)`},
	"rbac resources":    {source: specOf("", aRule+"groups=apps,«verbs=get»\n"), named: `(resources=)`, value: "deployments,verbs=get"},
	"rbac namespace":    {source: specOf("", aRule+"urls=/a,«namespace=a,»verbs=get\n"), named: `remove ()namespace=`},
	"rbac urls":         {source: specOf("", aRule+"groups=apps,resources=deployments,verbs=get«,urls=/a»\n"), named: `one marker with ()urls=`, value: "\n" + aRule + "urls=/a,verbs=get"},
	"missing plus":      {source: "// «kubebuilder:validation:MaxLength=3»\n" + aString, named: marked},
	"malformed":         {source: "// «+kubebuilder:validation:MaxLength=a»\n" + aString, named: `(\+[\w:]+=)<int>`, value: "3"},
	"other JSON kind":   {source: specOf("// «»\n"+validationPrefix+"Minimum=1\n"+fieldOf("T"), "type T bool\n\nfunc (*T) UnmarshalJSON([]byte) error { return nil }\n"), named: marked, value: "integer"},
	"fields of a codec": {
		source: specOf(fieldOf("T"), "«"+validationPrefix+"Type=object\ntype T struct {\nN int8 'json:\"-\"'\n}»\n\nfunc (t *T) UnmarshalJSON(b []byte) error { var m map[string]string; return json.Unmarshal(b, &m) }\n"),
		named:  `describe it with fields ()that have json tags`, value: "type T struct {\n" + aString + "}",
	},
	"imported float":     {source: toFill + fieldOf("metrics.Float64Histogram"), named: marked},
	"plural with slash":  {source: gadget("// «+kubebuilder:resource:path=\"a/b\"»"), named: `or ` + marked, value: "=gadgets", args: "--compat"},
	"upper-case plural":  {source: gadget("// «+kubebuilder:resource:singular=Gadget»"), named: `(\+[\w:]+)`, value: ":singular=gadget"},
	"column of no type":  {source: gadget("// «+kubebuilder:printcolumn:name=A,type=text,JSONPath=.spec.f»"), named: `(\+[\w:]+):`, value: ":name=A,type=string,JSONPath=.spec.f"},
	"scale path":         {source: specOf("Size int32 'json:\"size\"'\n", "// +kubebuilder:subresource:scale:«specpath=.spec.sise»,statuspath=.status.size\ntype Gadget struct {\n"+meta+"Spec WidgetSpec 'json:\"spec\"'\nStatus WidgetSpec 'json:\"status\"'\n}\n"), named: "(specpath=`.*`)"},
	"guards beyond etcd": {source: manyIntegers(), named: `(--compat)`},
	"kind through a base": {
		source: specOf("", "type Base struct {\n"+meta+"}\n\n// +kubebuilder:object:root=true\ntype Gadget struct {\nBase 'json:\",inline\"'\n}\n"), named: `drop ()--compat`, args: "«--compat»",
	},

	// These are of constraints that would only seem to hold.
	"missing plus on a list": {source: "// «kubebuilder:validation:MaxLength=3»\n" + fieldOf("[]string"), named: marked},
	"for values":             {source: "// «+kubebuilder:validation:Pattern=a»\n" + fieldOf("map[string]string"), named: toEnd},
	"tag for values":         {source: "// +k8s:eachVal=+k8s:maxLength=3\n" + toFill + fieldOf("map[string]string"), named: toEnd, args: "--compat"},
	"tag of another kind":    {source: "// «+k8s:maxLength=3»\n" + fieldOf("[]string"), named: marked},
	"wrapped tag":            {source: "// +k8s:beta=+k8s:immutable\n" + toFill + aString, named: marked},
	"seconds":                {source: "// «+kubebuilder:validation:Minimum=30»\n" + fieldOf("metav1.Duration"), named: toEnd},
	"bound with a unit":      {source: "// «+kubebuilder:validation:Maximum=1h»\n" + fieldOf("metav1.Duration"), named: toEnd},
	"bound with a suffix":    {source: "// «+kubebuilder:validation:Maximum=1Gi»\n" + fieldOf("resource.Quantity"), named: `(\+.*)`},
	"quantity under compat":  {source: "// «+kubebuilder:validation:Maximum=1»\n" + fieldOf("resource.Quantity"), named: `(\+.*)`, args: "--compat"},
	"rounded bound":          {source: "// «+kubebuilder:validation:Maximum=9007199254740993»\n" + fieldOf("int64"), named: toEnd},
	"rounded bound of items": {source: "// «+kubebuilder:validation:items:Maximum=9007199254740993»\n" + fieldOf("[]int64"), named: toEnd},
	"rounded bound of values": {
		source: "// «+crdwright:eachValue=+kubebuilder:validation:Maximum=9007199254740993»\n" + fieldOf("map[string]int64"), named: toEnd,
	},
	"rounded default": {source: "// «+default=9007199254740993»\n" + fieldOf("int64"), named: marked},
	"removable":       {source: validationPrefix + "XValidation:rule=\"self == oldSelf\"\n" + toFill + aString, named: marked},
	"absent field": {
		source: specOf(fieldOf("T"), validationPrefix+"XValidation:«rule=\"self.f != 'a'\"»\ntype T struct {\n"+aString+"}\n"), named: `(rule=".*")`,
	},
	"absent on update": {
		source: specOf(fieldOf("T"), validationPrefix+"XValidation:«rule=\"self.f == oldSelf.f\"»\ntype T struct {\n"+aString+"}\n"), named: `(rule=".*")`,
	},
	"costly values": {
		source: validationPrefix + "MaxProperties=20\n" + validationPrefix + "XValidation:rule=\"self.all(k, self[k].matches('^[a-z]+[0-9]+[a-z]+$'))\"\n" +
			toFill + fieldOf("map[string]string"),
		named: `(\+\S+)`, value: "63",
	},
	"costly keys": {source: "// +k8s:eachKey=+k8s:format=k8s-label-key\n" + validationPrefix + "«MinProperties=1»\n" + fieldOf("map[string]string"), named: `(MaxProperties)`, value: "=64"},
	"wrapper":     {source: specOf(fieldOf("T"), toFill+"type T struct{ a int }\n"+opaque), named: `(\+crdwright:readsAs=\w+)`},
	"nested kind": {source: specOf(fieldOf("T"), toFill+"type T struct {\n"+meta+"}\n"), named: marked},

	// These are of other generators.
	"uncopyable": {source: specOf("", "// «+kubebuilder:object:generate=true»\ntype T struct{ F func() }\n"), named: marked, args: "object"},
	"copy of another package": {
		source: "-- a/types.go --\n// +kubebuilder:object:generate=true\npackage a\n\nimport \"example.com/m/b\"\n\ntype T struct{ B b.T }\n" +
			"-- b/types.go --\n// +kubebuilder:object:generate=true\npackage b\n\ntype T struct{ L []int }\n",
		named: `(paths=\S+)`, args: "object paths=./a",
	},
	"kind without copies": {source: inPackage("a", "// «»", "// +genclient"), named: `package (\+\S+)`, args: "object paths=./a"},
	"dropped version": {
		source: gadget("") + "-- crds/example.com_gadgets.yaml --\n" + strings.Replace(crdOf("Gadget", "{type: object}"), "name: v1", "name: v2", 1),
		named:  `(--prune)`, args: "output:crd:dir=crds",
	},
	"builder without its package": {source: inPackage("a", "// «»", "// +kubebuilder:ac:generate=true"), named: marked, args: "applyconfiguration"},
	"kind without a builder": {
		source: inPackage("a", "// +kubebuilder:ac:generate=true", "// +kubebuilder:object:root=true\n// «»"), named: marked, args: "applyconfiguration",
	},
	"builders in one directory": {
		source: inPackage("a/api/v1", builders+"=../../../ac", "// +kubebuilder:skipversion") + inPackage("b/api/v1", builders+"=../../../«ac»", ""),
		named:  `another ()\+kubebuilder:ac:output:package`, value: "other", args: "applyconfiguration",
	},
	"unlisted version": {
		source: gadget("// +kubebuilder:storageversion") + inPackage("v2", "", "// «»") + gadgets("v1"), named: marked, args: "schemapatch:manifests=crds",
	},
	"undeclared version": {
		source: gadget("// +kubebuilder:storageversion") + inPackage("v2", "", "") + gadgets("v1", "v2"), named: `(paths=)`, value: "./v2", args: "schemapatch:manifests=crds paths=./v1",
	},
	"second document": {source: gadget("") + gadgets("v1") + "---\nkind: Other\n", named: `drop ()--compat`, args: "«--compat» schemapatch:manifests=crds"},
	"bare boolean": {
		source: strings.Replace(gadget(""), aString, "// +default=\"on\"\n"+aString, 1) + gadgets("v1"), named: `drop ()--compat`, args: "«--compat» schemapatch:manifests=crds",
	},

	// These have packages of their own.
	"names of one version": {
		source: gadget("// +kubebuilder:storageversion\n// +kubebuilder:resource:path=things") + inPackage("v2", "", "// «+kubebuilder:resource:path=others»"), named: marked, value: ":path=things",
	},
	"versions that disagree": {
		source: disagreeing("", "«»"), named: marked, value: ":patched=true",
	},
	"conversion without a webhook": {
		source: disagreeing("func (*Gadget) Hub() {}\n", "«»"), named: `(\+\S+?)=`, value: "=a,namespace=b",
	},
	"patched conversion in a chart": {
		source: disagreeing("", "«+crdwright:conversion:patched=true»"), named: `with (\+\S+?)=`, value: "=a,namespace=b", args: "output:crd:helm=templates",
	},
	"two conversions": {
		source: inPackage("v2", "", "// +kubebuilder:storageversion\n// +crdwright:conversion:patched=true") + inPackage("v3", "", "// «+crdwright:conversion:service=a,namespace=b»"),
		named:  `write ()\+crdwright:conversion on one`,
	},
	"version name": {source: inPackage("a", "// «+versionName=V_1»", ""), named: marked},
	"one version twice": {
		source: gadget("// +kubebuilder:storageversion") + inPackage("a", "// «+versionName=v1»", ""), named: `own ` + marked, value: "=v2",
	},
	"storage version":  {source: gadget("// «»") + inPackage("v2", "", ""), named: marked},
	"internal version": {source: gadget("") + "-- in/types.go --\n// +groupName=example.com\n" + toFill + "package in\n\nIMPORTS\ntype Gadget struct {\nmetav1.TypeMeta\nmetav1.ObjectMeta\n}\n", named: marked},
	"group without dot": {
		source: specOf("", "") + "-- v2/types.go --\n// «+groupName=a»\npackage v2\n\nIMPORTS\ntype Gadget struct {\n" + meta + "}\n", named: marked,
	},
	"protected group": {
		source: specOf("", "") + "-- v2/types.go --\n// +groupName=a.k8s.io\npackage v2\n\nIMPORTS\n" + toFill + "type Gadget struct {\n" + meta + "}\n",
		named:  `(\+[^<]+)<`, value: `https://example.com/approval"`,
	},
	"no served version": {source: gadget("// «+kubebuilder:unservedversion»"), named: `remove ()\+kubebuilder:unservedversion`},
}
