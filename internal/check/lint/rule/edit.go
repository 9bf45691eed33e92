package rule

import (
	"bytes"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/outline"
)

// Replace returns the edit that puts text in place of a range.
func Replace(at diag.Range, text string) diag.Edit { return diag.Edit{Range: at, NewText: text} }

// Before returns the edit that inserts text before a range.
func Before(at diag.Range, text string) diag.Edit {
	at.End = at.Start
	return Replace(at, text)
}

// AddMarker returns the edit that makes "+text" the last line of the doc comment of the
// declaration whose name is at a range.
func AddMarker(name diag.Range, text string) diag.Edit {
	source := name.Source.Text
	start := lineStart(source, name.Start)
	lead := source[start:name.Start]
	// A field may share its line with the brace that opens its struct, or with the field before it.
	if i := bytes.LastIndexAny(lead, "{;("); i >= 0 {
		name.Start = start + i + 1
		return Before(name, "\n// +"+text+"\n")
	}
	name.Start = start
	indent := lead[:len(lead)-len(bytes.TrimLeft(lead, " \t"))]
	return Before(name, string(indent)+"// +"+text+"\n")
}

// RemoveMarker returns the edit that removes a marker's comment, and its line if nothing else is on it.
func RemoveMarker(m *marker.Marker) diag.Edit {
	if !outline.IsGo(m.At) {
		return Replace(m.At, "")
	}
	at, source := m.At, m.At.Source.Text
	start := lineStart(source, at.Start)
	code := bytes.TrimRight(source[start:start+bytes.LastIndex(source[start:at.Start], []byte("//"))], " \t")
	at.Start = start + len(code)
	if end := bytes.IndexByte(source[at.End:], '\n'); len(code) == 0 && end >= 0 {
		at.End += end + 1
	}
	return Replace(at, "")
}

func lineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }
