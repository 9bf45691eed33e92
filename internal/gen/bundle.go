package gen

import (
	"bytes"

	"github.com/crdwright/crdwright/internal/golang/marker"
)

// ManifestGenerators names the generators whose files are a header and YAML documents, each after a "---".
var ManifestGenerators = []string{string(marker.CRD), string(marker.RBAC), string(marker.Webhook)}

// CutHeader splits a YAML file after its opening comments and blank lines.
func CutHeader(file []byte) (header, documents []byte) {
	size := 0
	for line := range bytes.Lines(file) {
		if text := bytes.TrimLeft(line, "\uFEFF \t\r\n"); len(text) > 0 && text[0] != '#' {
			break
		}
		size += len(line)
	}
	header, documents = file[:size], file[size:]
	// Under --compat, a header without a final newline runs into the "---".
	if start, ok := bytes.CutSuffix(header, []byte("---\n")); ok && !bytes.HasPrefix(documents, []byte("---\n")) {
		return append(bytes.Clone(start), '\n'), file[len(start):]
	}
	return header, documents
}

// Bundle joins YAML files into one. A header that equals the first is left out.
func Bundle(files [][]byte) []byte {
	var bundle, first []byte
	for i, file := range files {
		header, documents := CutHeader(file)
		if i == 0 {
			first = header
		}
		if i == 0 || !bytes.Equal(header, first) {
			bundle = append(bundle, header...)
		}
		bundle = append(bundle, documents...)
	}
	return bundle
}
