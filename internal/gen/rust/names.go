package rust

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// keywords are strict or reserved in the 2024 edition.
const keywords = " abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl in" +
	" let loop macro match mod move mut override priv pub ref return self static struct super trait true try type typeof unsafe" +
	" unsized use virtual where while yield "

func isKeyword(name string) bool { return strings.Contains(keywords, " "+name+" ") }

// standardNames are the types that generated code writes without a path, unless a module declares the same name.
var standardNames = []string{"BTreeMap", "Box", "Option", "String", "Vec"}

// A nameSet holds the names that are taken in one scope.
type nameSet map[string]bool

// claim takes the first name that is free, or else the last with a number.
func (s nameSet) claim(names ...string) string {
	name := names[len(names)-1]
	if i := slices.IndexFunc(names, func(name string) bool { return !s[name] }); i >= 0 {
		name = names[i]
	}
	for base, n := strings.TrimSuffix(name, "_"), 2; s[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	s[name] = true
	return name
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isAlnum(c byte) bool { return isDigit(c) || isUpper(c) || isLower(c) }

// symbolWords names the symbols that are whole values of real enums, such as != and *.
var symbolWords = [...]string{
	'!': "Not", '=': "Equal", '<': "Less", '>': "Greater", '~': "Tilde", '*': "Star", '+': "Plus", '-': "Minus",
	'/': "Slash", '.': "Dot", '%': "Percent", '&': "And", '|': "Or", '_': "Underscore",
}

// words splits a name at punctuation and where its case changes. A letter beyond ASCII is written
// by its code point, since rustc warns of many of them.
func words(name string) []string {
	var found []string
	start := 0
	cut := func(end, next int) {
		if end > start {
			found = append(found, name[start:end])
		}
		start = next
	}
	for i, r := range name {
		switch {
		case r > unicode.MaxASCII:
			cut(i, min(i+len(string(r)), len(name)))
			found = append(found, fmt.Sprintf("u%04x", r))
			if r == unicode.ReplacementChar && !strings.HasPrefix(name[i:], string(r)) {
				start = i + 1
			}
		case !isAlnum(name[i]):
			cut(i, i+1)
		case i > start && isUpper(name[i]) && (!isUpper(name[i-1]) || startsWord(name[i+1:])):
			cut(i, i)
		}
	}
	cut(len(name), 0)
	if len(found) > 0 {
		return found
	}
	for _, c := range []byte(name) {
		if int(c) < len(symbolWords) && symbolWords[c] != "" {
			found = append(found, symbolWords[c])
		} else {
			found = append(found, fmt.Sprintf("u%04x", c))
		}
	}
	if len(found) == 0 {
		return []string{"empty"}
	}
	return found
}

// startsWord reports whether the text after the last capital of an acronym makes that capital
// the start of a word. The s of podCIDRs does not.
func startsWord(rest string) bool {
	plural := strings.HasPrefix(rest, "s") && (len(rest) == 1 || !isLower(rest[1]))
	return rest != "" && isLower(rest[0]) && !plural
}

// snake returns the name of a field or a module.
func snake(name string) string {
	// These are k8s-openapi's spellings.
	switch name {
	case "$ref":
		return "ref_path"
	case "openAPIV3Schema":
		return "open_api_v3_schema"
	}
	name = strings.ToLower(strings.Join(words(name), "_"))
	switch {
	case isDigit(name[0]):
		return "n" + name
	case isKeyword(name):
		return name + "_"
	}
	return name
}

// pascal joins the words of a name. It keeps their capitals, unless there is nothing else.
func pascal(name string) string {
	parts := words(name)
	for i, word := range parts {
		if len(parts) > 1 && name == strings.ToUpper(name) {
			word = strings.ToLower(word)
		}
		parts[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(parts, "")
}

// typeName returns the name of a type or a variant. A name from Go stays as it is, if Rust allows.
func typeName(name string) string {
	switch name = pascal(name); {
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
	case slices.Contains([]string{"alloc", "core", "k8s_openapi", "kube", "proc_macro", "serde", "serde_json", "std", "test"}, ident):
		return "the crate depends on one of that name"
	}
	return ""
}

// CrateName returns the name for a crate in a folder.
func CrateName(folder string) string { return strings.ToLower(strings.Join(words(folder), "-")) }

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
