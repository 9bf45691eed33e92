package versions

import (
	"fmt"
	"strings"
)

// A crdCase is a kind with one field.
type crdCase struct {
	// since is the first version that has no problem with it.
	since string
	// markers stand on the field, or on the kind if they start with "kind ". They are separated by " +".
	goType, markers string
	// bad is a value of the field that its format must refuse.
	bad string
}

func rule(text string) string {
	return fmt.Sprintf("+kubebuilder:validation:XValidation:rule=%q", text)
}

const (
	short = "+kubebuilder:validation:MaxLength=20 "
	few   = "+kubebuilder:validation:MaxItems=9 "
)

var cases = []crdCase{
	// CEL libraries.
	{"1.30", "string", short + rule("isURL(self) && isQuantity(self) && sets.contains([self], ['a']) && self.upperAscii() != '%s'.format([self])"), ""},
	{"1.30", "Pair", rule("self.?name.orValue('') != 'b' || 1 < 2.0"), ""},
	{"1.31", "string", short + rule("isIP(self) && ip(self).family() == 4"), ""},
	{"1.31", "string", short + rule("cidr('10.0.0.0/8').containsIP(self)"), ""},
	{"1.31", "string", short + rule("true") + `,messageExpression="string(isIP(self))"`, ""},
	{"1.32", "string", short + rule("!format.dns1123Label().validate(self).hasValue()"), ""},
	{"1.33", "[]int32", few + rule("self.all(i, v, v > i)"), ""},
	{"1.33", "[]int32", few + rule("size(self.transformList(i, v, v + i)) > 0"), ""},
	{"1.33", "[]int32", few + rule("self.first().orValue(1) > 0"), ""},
	{"1.33", "[]int32", few + rule("self.last().hasValue()"), ""},
	{"1.33", "[]int32", few + rule("size(optional.unwrap([self[?0]])) > 0"), ""},
	{"1.34", "string", short + rule("isSemver(self)"), ""},
	{"1.35", "[]int32", few + rule("self.sort() == self"), ""},
	{"1.35", "[]int32", few + rule("size(self.distinct()) == size(self)"), ""},
	{"1.38", "[]int32", few + rule("self.includes(1)"), ""},
	{"1.30", "string", short + rule("!oldSelf.hasValue() || self == oldSelf.value()") + ",optionalOldSelf=true", ""},

	// Names in CEL.
	{"1.30", "Pair", rule("has(self.__namespace__)"), ""},
	{"1.32", "Pair", rule("has(self.namespace)"), ""},
	{"1.30", "Choice", "", ""},

	// Cost.
	{"1.34", "[]Sized", "+kubebuilder:validation:MaxItems=64", ""},
	{"1.30", "[]Sized", "+kubebuilder:validation:MaxItems=6", ""},
	{"1.32", "string", short + rule("quantity(self) == quantity('1')"), ""},
	{"1.32", "string", short + rule("ip(self) == ip('10.0.0.1')"), ""},
	{"1.32", "string", short + rule("url(self) == url('https://a')"), ""},
	{"1.30", "string", short + rule("url(self).getScheme() == 'https'"), ""},
	{"1.38", "string", short + rule("url(self).getHost().matches('^a+$')"), ""},
	{"1.38", "string", short + rule("url(self).getEscapedPath().contains(url(self).getPort())"), ""},
	{"1.30", "string", short + rule("self.split(',').all(s, s.matches('^a+$'))"), ""},
	{"1.33", "Pair", rule("self.?count == oldSelf.?count"), ""},
	{"1.30", "[]Pair", few + rule("self.filter(p, has(p.name)).all(p, p.count > 0)"), ""},
	{"1.30", "[]Pair", few + rule("self.map(p, p.name).all(n, n.matches('^a+$'))"), ""},
	{"1.30", "Pair", rule("['a', 'b'].exists(s, self.name.startsWith(s))"), ""},
	{"1.33", "string", short + rule("dyn(self).matches('^a+$')"), ""},
	{"1.30", "string", "kind " + rule("self.metadata.name.matches('^a+$')"), ""},
	{"1.37", "string", "kind " + rule("self.metadata.name.contains(self.metadata.name)"), ""},

	// What a server accepts, and then ignores.
	{"1.31", "string", "kind +kubebuilder:selectablefield:JSONPath=.spec.f", ""},
	{"1.30", "string", "+kubebuilder:validation:Format=hostname", `"a b"`},
	{"1.35", "string", "+kubebuilder:validation:Format=k8s-short-name", `"A"`},
	{"1.36", "int", "+kubebuilder:validation:Format=int32", "2147483648"},
}

// helpers are the types that a case may use, with K for the name of its kind.
var helpers = map[string]string{
	"Pair":   "type KPair struct {\n// " + short + "\nName string 'json:\"name,omitempty\"'\nNamespace bool 'json:\"namespace,omitempty\"'\nCount int32 'json:\"count,omitempty\"'\n}\n",
	"Choice": "// +kubebuilder:validation:ExactlyOneOf=namespace;a-b\ntype KChoice struct {\nA bool 'json:\"namespace,omitempty\"'\nB bool 'json:\"a-b,omitempty\"'\n}\n",
	"Sized":  "type KSized struct {\n// RULE\nSize resource.Quantity 'json:\"size\"'\n}\n",
}

func (c crdCase) source(kind string) string {
	onKind, onField := "", "// "+strings.ReplaceAll(c.markers, " +k", "\n// +k")+"\n"
	if markers, ok := strings.CutPrefix(c.markers, "kind "); ok {
		onKind, onField = "// "+markers+"\n", ""
	}
	text := "package v1\n\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n"
	goType, helper := c.goType, strings.TrimPrefix(c.goType, "[]")
	if decl, ok := helpers[helper]; ok {
		if helper == "Sized" {
			text += "import \"k8s.io/apimachinery/pkg/api/resource\"\n"
		}
		decl = strings.NewReplacer("type K", "type "+kind, "'", "`").Replace(decl)
		text += "\n" + strings.Replace(decl, "RULE", rule("type(self) == int || self.matches('^[0-9]+(Mi|Gi)$')"), 1)
		goType = strings.Replace(goType, helper, kind+helper, 1)
	}
	return text + fmt.Sprintf("\n// +kubebuilder:resource:path=%ss\n%stype %s struct {\nmetav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\nSpec %[3]sSpec `json:\"spec\"`\n}\n\n"+
		"type %[3]sSpec struct {\n%sF %s `json:\"f,omitempty\"`\n}\n", strings.ToLower(kind), onKind, kind, onField, goType)
}
