package gen

import (
	"bytes"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/config"
)

// The arguments that Header reads.
var (
	HeaderFileArg = config.CRDArg("headerFile")
	YearArg       = config.CRDArg("year")
)

// Header returns the text of a generator's headerFile argument, if that was given.
func (r Request) Header(generator string, args config.CRD) []byte {
	name := config.Value(args.HeaderFile)
	if name == "" {
		return nil
	}
	text, err := manifest.ObjectLimits.ReadFile(locate.Abs(r.Dir, name))
	if err != nil {
		r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "%s:headerFile: %v", generator, err).
			WithHint("the path is relative to the working directory, or to %s if it is given there", config.Name))
	}
	if !r.dialect().rawHeader {
		// A byte order mark is neither YAML nor Go once other text appears before it.
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	}
	return bytes.ReplaceAll(text, []byte(" YEAR"), []byte(" "+config.Value(args.Year)))
}

// YAMLHeader is Header, ready to appear before a "---".
func (r Request) YAMLHeader(generator string, args config.CRD) []byte {
	text := r.Header(generator, args)
	if r.dialect().rawHeader {
		return text
	}
	// A line of a Helm template is gone before the YAML is read.
	source, start := &diag.Source{Path: locate.Abs(r.Dir, config.Value(args.HeaderFile)), Text: text}, 0
	for line := range bytes.Lines(text) {
		if word := bytes.TrimSpace(line); len(word) > 0 && word[0] != '#' && !bytes.HasPrefix(line, []byte("---")) && !bytes.HasPrefix(word, []byte("{{")) {
			at := diag.Range{Source: source, Start: start, End: start + len(bytes.TrimRight(line, "\r\n"))}
			r.Diags.Add(diag.Errorf(at, "usage", "%s:headerFile must hold only YAML comments, and this line is none", generator).
				WithHint("start each line with #; a Go header needs a copy of its own for YAML"))
			break
		}
		start += len(line)
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return text
}
