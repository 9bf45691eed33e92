package manifest

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

// Limits bound one document, or one item of a List. A document is measured before it is parsed, since a value takes far more memory than its text.
type Limits struct {
	// MaxBytes bounds the text, and also the text that aliases repeat.
	MaxBytes int
	// MaxValues also bounds the lines of YAML, of which there may be twice as many.
	MaxValues int
	MaxDepth  int
	// MaxAliased bounds the number of values that aliases repeat.
	MaxAliased int
}

// The limits of every reader.
var (
	// ObjectLimits are for manifests and the configuration. They leave room for the indentation of an object of 3 MiB, which is the most that a server takes.
	ObjectLimits = Limits{MaxBytes: 16 << 20, MaxValues: 500_000, MaxDepth: 1000, MaxAliased: 1_000_000}
	// SchemaLimits are for CRDs and OpenAPI documents. That of a cluster with a thousand CRDs has about half as much.
	SchemaLimits = Limits{MaxBytes: 256 << 20, MaxValues: 5_000_000, MaxDepth: 1000, MaxAliased: 1_000_000}
)

// ReadFile is os.ReadFile, but refuses a file that is too large or has no end.
func (l Limits) ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text bytes.Buffer
	if info, err := file.Stat(); err == nil {
		text.Grow(int(min(info.Size(), int64(l.MaxBytes))) + bytes.MinRead)
	}
	if _, err = text.ReadFrom(io.LimitReader(file, int64(l.MaxBytes)+1)); text.Len() > l.MaxBytes {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("the file is larger than %s", sizeText(l.MaxBytes))}
	}
	return text.Bytes(), err
}

func sizeText(n int) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}

func (l Limits) tooDeep(at location) *parseError {
	return &parseError{at: at, name: NameLimit, message: fmt.Sprintf("values are nested more than %d deep", l.MaxDepth)}
}

func (l Limits) tooMany(at location) *parseError {
	return &parseError{at: at, name: NameLimit, message: fmt.Sprintf("the document that starts here has more than %d values", l.MaxValues), hint: "split it into several"}
}

// measureYAML counts the marks that can start a value. Some of them stand in prose, so real documents have a few values less.
func (l Limits) measureYAML(text []byte) *parseError {
	values := 0
	for i := 0; len(text) > l.MaxValues && i < len(text) && values <= l.MaxValues; i++ {
		switch text[i] {
		case ',', '[', '{':
			values++
		case ':', '-', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				values++
			}
		}
	}
	if values > l.MaxValues {
		return l.tooMany(location{})
	}
	return nil
}

// measure looks ahead to the end of the JSON value that has started or is about to, and refuses it if it is past a limit. open is the
// number of brackets that are open. It stops at the items of a List, which are measured one by one, and at what is no JSON.
// It adds to a count of values, and returns the sum.
func (p *jsonParser) measure(counted, open int, mayBeList bool) int {
	values, afterItems := counted, false
	for i := p.pos; p.ok() && open <= p.MaxDepth+1 && (i < len(p.buf) || p.more()); i++ {
		switch c := p.buf[i]; c {
		case ' ', '\t', '\r', '\n', ':':
			for buf := p.buf; i+1 < len(buf) && buf[i+1] <= ' ' && buf[i+1] > 0; {
				i++
			}
		case '"':
			end := p.stringEnd(i)
			if end < 0 {
				return values
			}
			afterItems, i = mayBeList && open == 1 && string(p.buf[i:end+1]) == `"items"`, end
		case '[', '{':
			if c == '[' && afterItems {
				return values
			}
			open, values, afterItems = open+1, values+1, false
		case ',':
			values, afterItems = values+1, false
		case ']', '}':
			open--
		default:
			if strings.IndexByte("0123456789+-.Etruefalsn", c) < 0 || c == '-' && i > 0 && p.buf[i-1] == '-' {
				return values
			}
		}
		switch {
		case i-p.start > p.MaxBytes:
			p.refuseSize()
		case values > p.MaxValues:
			p.parseErr = p.tooMany(p.here())
		case open <= 0:
			return values
		}
	}
	return values
}

// stringEnd returns the offset of the quote that closes the string at an offset, or -1.
func (p *jsonParser) stringEnd(start int) int {
	for i := start + 1; i < len(p.buf) || p.more(); {
		for buf := p.buf; i < len(buf); i++ {
			switch buf[i] {
			case '"':
				return i
			case '\n':
				return -1
			case '\\':
				i++
			}
		}
		if i-p.start > p.MaxBytes {
			p.refuseSize()
			break
		}
	}
	return -1
}
