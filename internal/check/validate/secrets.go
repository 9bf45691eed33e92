package validate

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// This file keeps the values of Secrets and of variables out of all that is reported.

func (r *objectCheck) isSecret() bool { return strings.EqualFold(r.object.Kind, "Secret") }

// withoutSecrets rewords a note that could show the value of a Secret or of a variable.
func (r *objectCheck) withoutSecrets(m note, at diag.Range) note {
	if m.name == namePolicy || m.name == nameSubstitution {
		// Its message was chosen with that in mind.
		return m
	}
	v, _ := r.index.Find(r.value, m.path...)
	if r.item.template != nil && len(r.item.secrets()) > 0 && !strings.Contains(at.Text(), v.Text) {
		// A template may have made anything of a secret value.
		m.message, m.hint = replaceWord(replaceWord(m.message, show(v), hiddenValue), shorten(v.Text), hiddenValue), ""
	}
	written, _ := r.index.Find(r.item.document.Value, m.path...)
	needsQuotes := v.Kind != jsonval.String && m.hint == quoteHint(v) && m.hint != ""
	if variable.isIn(written.Text) && !v.Equal(written) {
		// The value may be cut short or respelt in the message, which hideVariables would not find.
		m.message = replaceWord(replaceWord(m.message, show(v), written.Text), shorten(v.Text), written.Text)
		m.hint = ""
		if needsQuotes {
			m.hint = "Flux drops the quotes around a variable; put them into its value"
		}
	}
	// Where a --- is missing, the data of a Secret become those of the next object.
	if !r.isSecret() && !at.IsHidden() || len(m.path) == 0 || m.name == nameUnknown || m.path[0] != "data" && m.path[0] != "stringData" {
		return m
	}
	switch {
	case m.showsNoValue:
	case len(m.path) == 1:
		m.message = "must be an object, not " + kindOfValue(v)
	case v.Kind != jsonval.String:
		m.message = "must be a string, not " + kindOfValue(v)
	case r.isSecret():
		m.message, m.hint = "is not base64 text", "encode it, or put it under stringData"
	default:
		m.message, m.hint = "is not valid", ""
	}
	return m
}

// hideVariables puts ${NAME} in place of each value that a variable has given the object, wherever the result still has one.
func (r *objectCheck) hideVariables() {
	if r.variables == nil || r.value.Equal(r.item.document.Value) {
		return
	}
	values := r.variables.values
	source := r.item.document.Value.String()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(name string) bool { return !strings.Contains(source, name) })
	slices.SortStableFunc(names, func(a, b string) int { return len(values[b]) - len(values[a]) })
	hide := func(texts ...*string) {
		for _, name := range names {
			replaceValue(values[name], "${"+name+"}", texts...)
		}
	}
	r.object = identify(r.item.document.Value)
	for i := range r.findings {
		f := &r.findings[i]
		f.Object = r.object
		if f.Name == nameSubstitution {
			// Its text is fixed, and may have a word that is also a value.
			hide(&f.Field)
		} else {
			hide(&f.Message, &f.Hint, &f.Field)
		}
	}
	for i := range r.omissions {
		hide(&r.omissions[i].what, &r.omissions[i].hint)
	}
}

// hiddenValue stands for a secret that has no name.
const hiddenValue = "(a value that may be secret)"

// secrets returns the secret values that have gone into the build or the rendering of an item.
func (it item) secrets() []string {
	if it.deployment == nil {
		return nil
	}
	return it.deployment.secrets
}

// hide takes some values out of all that a result says.
func (r *result) hide(secrets []string) {
	for _, secret := range secrets {
		texts := []*string{&r.object.Name, &r.object.Namespace}
		for i := range r.findings {
			f := &r.findings[i]
			texts = append(texts, &f.Message, &f.Hint, &f.Field, &f.Object.Name, &f.Object.Namespace)
		}
		replaceValue(secret, hiddenValue, texts...)
	}
}

// replaceValue replaces a value in some texts, also where it is quoted.
func replaceValue(value, by string, texts ...*string) {
	for _, text := range texts {
		*text = replaceWord(replaceWord(*text, value, by), strings.Trim(strconv.Quote(value), `"`), by)
	}
}

// replaceWord replaces a value in a text. One of a few characters would be found inside any word, and counts only on its own.
func replaceWord(text, value, by string) string {
	const short = 3
	if len(value) > short {
		return strings.ReplaceAll(text, value, by)
	}
	if value == "" || !strings.Contains(text, value) {
		return text
	}
	alone := regexp.MustCompile(`(^|[^\w{])` + regexp.QuoteMeta(strings.ToValidUTF8(value, "")) + `($|[^\w}])`)
	return alone.ReplaceAllString(text, "${1}"+strings.ReplaceAll(by, "$", "$$")+"${2}")
}
