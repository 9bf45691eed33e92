package rust

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/naming"
)

// keywords are strict or reserved in the 2024 edition.
const keywords = " abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl in" +
	" let loop macro match mod move mut override priv pub ref return self static struct super trait true try type typeof unsafe" +
	" unsized use virtual where while yield "

func isKeyword(name string) bool { return strings.Contains(keywords, " "+name+" ") }

// A nameSet holds the names that are taken in one scope.
type nameSet map[string]bool

// claim takes the first name that is free, or else the last with a number.
func (s nameSet) claim(names ...string) string {
	name := names[len(names)-1]
	if i := slices.IndexFunc(names, func(name string) bool { return !s[name] }); i >= 0 {
		name = names[i]
	}
	name = numbered(name, func(name string) bool { return s[name] })
	s[name] = true
	return name
}

// numbered returns a name, with the first number that makes it free if it is taken.
func numbered(name string, taken func(string) bool) string {
	for base, n := strings.TrimSuffix(name, "_"), 2; taken(name); n++ {
		name = base + strconv.Itoa(n)
	}
	return name
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isAlnum(c byte) bool { return isDigit(c) || isUpper(c) || isLower(c) }

// snake returns the name of a field or a module.
func snake(name string) string {
	// These are k8s-openapi's spellings.
	switch name {
	case "$ref":
		return "ref_path"
	case "openAPIV3Schema":
		return "open_api_v3_schema"
	}
	name = strings.ToLower(strings.Join(naming.Words(name), "_"))
	switch {
	case isDigit(name[0]):
		return "n" + name
	case isKeyword(name):
		return name + "_"
	}
	return name
}

// typeName returns the name of a type or a variant. A name from Go stays as it is, if Rust allows.
func typeName(name string) string {
	switch name = naming.Pascal(name); {
	case isDigit(name[0]):
		return "N" + name
	case name == "Self":
		return "Self_"
	}
	return name
}

// crateNameProblem says why cargo or rustc would refuse a name, or returns "".
func crateNameProblem(name string) string {
	ident := strings.ReplaceAll(name, "-", "_")
	switch {
	case name == "" || !isLower(name[0]) || strings.Contains(ident, "__") ||
		strings.ContainsFunc(ident, func(r rune) bool { return r != '_' && (r > 'z' || !isLower(byte(r)) && !isDigit(byte(r))) }):
		return "it must be words of lower-case letters and digits, joined by - or _, and start with a letter"
	case isKeyword(ident):
		return "it is a keyword of Rust"
	case slices.Contains([]string{"alloc", "base64", "core", "k8s_openapi", "kube", "proc_macro", "regex_lite", "serde", "serde_json", "std", "test"}, ident):
		return "the crate depends on one of that name"
	}
	return ""
}

// CrateName returns the name for a crate in a folder.
func CrateName(folder string) string { return strings.ToLower(strings.Join(naming.Words(folder), "-")) }

// quote returns a Rust string literal in ASCII.
func quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r < ' ' || r > '~':
			fmt.Fprintf(&b, `\u{%x}`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
