package fix

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// ChangesCode reports whether a finding's edits touch more than comments and struct tags.
func ChangesCode(d diag.Diagnostic) bool {
	return slices.ContainsFunc(d.Edits, func(e diag.Edit) bool {
		text := e.Range.Source.Text
		start := bytes.LastIndexByte(text[:e.Range.Start], '\n') + 1
		rest, _, _ := bytes.Cut(text[e.Range.End:], []byte("\n"))
		before, after := string(text[start:e.Range.Start]), string(rest)
		return !slices.Equal(words(before+e.Range.Text()+after), words(before+e.NewText+after))
	})
}

// words returns the tokens of some lines, without comments and strings.
func words(text string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var all []string
	for {
		switch _, kind, literal := s.Scan(); kind {
		case token.EOF:
			return all
		case token.STRING, token.SEMICOLON:
		case token.IDENT:
			all = append(all, literal)
		default:
			all = append(all, kind.String()+literal)
		}
	}
}

// LastName returns the field of "Type.Field".
func LastName(subject string) string { return subject[strings.LastIndexByte(subject, '.')+1:] }

// A Break is an error of the compiler, with the words on the line that it is about.
type Break struct {
	Message string
	Names   []string
}

// Compile builds the modules in some folders as if files had new texts, and returns the errors that they do not have now.
func Compile(modules []string, texts map[string][]byte, tags []string) ([]Break, error) {
	temp, err := os.MkdirTemp("", "crdwright-fix-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range texts {
		overlay.Replace[path] = filepath.Join(temp, strconv.Itoa(len(overlay.Replace))+".go")
		err = errors.Join(err, os.WriteFile(overlay.Replace[path], text, 0o600))
	}
	data, _ := json.Marshal(overlay)
	if err = errors.Join(err, os.WriteFile(filepath.Join(temp, "overlay.json"), data, 0o600)); err != nil {
		return nil, err
	}
	var breaks []Break
	for _, dir := range modules {
		after, err := build(dir, tags, "-overlay="+filepath.Join(temp, "overlay.json"))
		if err != nil {
			return nil, err
		} else if len(after) == 0 {
			continue
		}
		before, err := build(dir, tags)
		if err != nil {
			return nil, err
		}
		for _, e := range after {
			if !slices.ContainsFunc(before, func(old compileError) bool { return old.text == e.text }) {
				breaks = append(breaks, e.explain(dir, texts, overlay.Replace))
			}
		}
	}
	return breaks, nil
}

type compileError struct {
	path, text string
	line       int
}

// build compiles a module's packages and their tests, and links nothing.
func build(dir string, tags []string, flags ...string) ([]compileError, error) {
	args := []string{"list", "-e", "-test", "-export", "-gcflags=-e", "-f", "{{with .Error}}{{.Err}}{{end}}"}
	if len(tags) > 0 {
		args = append(args, "-tags="+strings.Join(tags, ","))
	}
	cmd := exec.Command("go", append(append(args, flags...), "./...")...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	var found []compileError
	for _, m := range regexp.MustCompile(`(?m)^(\S.*?\.go):(\d+):\d+: (.*)$`).FindAllStringSubmatch(string(output), -1) {
		line, _ := strconv.Atoi(m[2])
		if e := (compileError{m[1], m[3], line}); !slices.Contains(found, e) {
			found = append(found, e)
		}
	}
	if err != nil && len(found) == 0 {
		return nil, fmt.Errorf("cannot check that the fixed code compiles (--unsafe-fixes skips that): %w: %s", err, bytes.TrimSpace(output))
	}
	return found, nil
}

func (e compileError) explain(dir string, texts map[string][]byte, overlay map[string]string) Break {
	path := e.path
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	for original, standIn := range overlay {
		if standIn == path {
			path = original
		}
	}
	source := &diag.Source{Text: texts[path]}
	if source.Text == nil {
		source.Text, _ = os.ReadFile(path)
	}
	return Break{fmt.Sprintf("%s:%d: %s", diag.Printer{Dir: dir}.Path(path), e.line, e.text), words(string(source.Line(e.line)))}
}
