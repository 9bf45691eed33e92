package view

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/crdwright/crdwright/internal/diag"
)

// templateName is that of every template, so that an error's position can be told from a path.
const templateName = "page"

// Execute runs a template. It returns nil after an error.
func Execute(source *diag.Source, r Reference, diags *diag.List) []byte {
	join := func(separator string, items []string) string { return strings.Join(items, separator) }
	t, err := template.New(templateName).Funcs(template.FuncMap{"join": join}).Parse(string(source.Text))
	var page limitedBuffer
	if err == nil {
		err = t.Execute(&page, r)
	}
	if err == nil && len(bytes.TrimSpace(page.Bytes())) == 0 {
		err = errors.New("it writes nothing")
	}
	if err != nil {
		diags.Add(explain(source, err))
		return nil
	}
	return page.Bytes()
}

// explain takes the position out of an error of text/template, which has it only in its text.
func explain(source *diag.Source, err error) diag.Diagnostic {
	at, message := diag.Range{Source: source}, err.Error()
	position := regexp.MustCompile(`^template: ` + templateName + `:(\d+):(?:(\d+):)? (?:executing "[^"]*" )?`)
	if match := position.FindStringSubmatch(message); match != nil {
		line, _ := strconv.Atoi(match[1])
		column, _ := strconv.Atoi(match[2])
		at.Start = source.Offset(line, column+1)
		at.End, message = at.Start, message[len(match[0]):]
	}
	return diag.Errorf(at, "docs", "the template fails: %s", strings.ReplaceAll(message, " type view.", " type ")).
		WithHint("docs/guides/docs.md lists what a template can use, under Templates")
}

// maxPageSize stops a template that repeats itself without end.
const maxPageSize = 256 << 20

type limitedBuffer struct{ bytes.Buffer }

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.Len()+len(p) > maxPageSize {
		return 0, errors.New("it writes more than 256 MiB")
	}
	return b.Buffer.Write(p)
}
