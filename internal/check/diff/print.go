package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// Write sends the findings that are neither safe nor accepted to a reporter, and returns the summary with which to close it.
// That lists the safe ones for people, and is the whole document in JSON. With lenient, an undecided finding is only a warning.
func (r *Report) Write(to *report.Reporter, format report.Format, p diag.Printer, lenient bool) report.Summary {
	var s report.Summary
	for _, note := range r.Unchecked {
		s.Lines, s.Remarks = append(s.Lines, note), append(s.Remarks, diag.Warnf(diag.Range{}, "unchecked", "%s", note))
	}
	for _, f := range r.Findings {
		switch {
		case f.Waiver == Accepted:
		case f.Verdict != Safe:
			to.Add(f.forReport(lenient))
		case format == report.Text:
			s.Lines = append(s.Lines, fmt.Sprintf("safe: %s%s: %s [%s]", f.Place, f.elsewhere(), f.Message, f.Name))
			if f.Hint != "" {
				s.Lines = append(s.Lines, "      = "+f.Hint)
			}
		}
	}
	s.Lines = append(s.Lines, r.total())
	if format == report.JSON {
		s.JSON = r.document(p)
	}
	return s
}

// String returns a place as in "Widget v1 .spec.size".
func (p Place) String() string {
	name := p.Kind
	if name == "" {
		name = p.Group
	}
	return strings.Join(slices.DeleteFunc([]string{name, p.Version, p.Path}, func(part string) bool { return part == "" }), " ")
}

func (f *Finding) elsewhere() string {
	if len(f.Places) == 1 {
		return ""
	}
	return " (and " + diag.Count(len(f.Places)-1, "more path") + ")"
}

var partyNames = map[Party]string{Upgrade: "the upgrade", Stored: "stored objects", Writers: "writers", Readers: "readers", Importers: "Go importers"}

func (f *Finding) parties() string {
	var names []string
	for _, party := range f.Affects {
		names = append(names, partyNames[party])
	}
	return strings.Join(names, ", ")
}

// kinds returns the kinds that a finding reaches.
func (f *Finding) kinds() (names []string) {
	for _, p := range f.Places {
		names = append(names, p.Kind)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ratcheting says whether stored objects that are now invalid can be updated, or is "".
func (f *Finding) ratcheting() string {
	switch f.Ratchet {
	case "":
		return ""
	case ".":
		return "ratcheting spares a stored object only while an update changes nothing but its metadata"
	}
	return "ratcheting spares a stored object while an update leaves " + f.Ratchet + " unchanged"
}

// maxShownExample is the most characters of an example in a format for people.
const maxShownExample = 1000

func shown(o object) string {
	text := []rune(example.Encode(o))
	if len(text) > maxShownExample {
		return string(text[:maxShownExample/2]) + fmt.Sprintf("... (%d characters; --format json has all)", len(text))
	}
	return string(text)
}

func (f *Finding) forReport(lenient bool) report.Finding {
	d := diag.Diagnostic{Range: f.At, Severity: diag.Error, Name: f.Name, Hint: f.Hint, Message: fmt.Sprintf("%s: %s: %s", f.Verdict, f.Place, f.Message)}
	if f.Waiver != "" || lenient && f.Verdict == Undecided {
		d.Severity = diag.Warning
	}
	details := []string{"affects:  " + f.parties()}
	if f.Ratchet != "" {
		details = append(details, "          "+f.ratcheting())
	}
	if f.Waiver == Alpha {
		details = append(details, "          the configuration lets alpha versions break")
	}
	if len(f.Places) > 1 {
		details = append(details, fmt.Sprintf("reaches:  %d paths, in %s", len(f.Places), brief(strings.Join(f.kinds(), ", "))))
	}
	if f.OldExample != nil {
		details = append(details, "stored:   "+shown(f.OldExample), "update:   "+shown(f.Example))
	} else if f.Example != nil {
		details = append(details, "example:  "+shown(f.Example))
	}
	if f.ViaStatus {
		details = append(details, "          its status is written through the subresource")
	}
	return report.Finding{Diagnostic: d, Details: details}
}

func (r *Report) waived(e Waiver) (n int) {
	for _, f := range r.Findings {
		if f.Waiver == e {
			n++
		}
	}
	return n
}

func (r *Report) total() string {
	counts := fmt.Sprintf("%d breaking, %d undecided, %d safe, %s", r.Count(Breaking), r.Count(Undecided), r.Count(Safe), diag.Count(len(r.Additions), "addition"))
	if r.olm {
		counts = "OLM v1 would block " + diag.Count(r.Count(Breaking), "change")
	}
	if n := r.waived(Accepted); n > 0 {
		counts += fmt.Sprintf(", %d accepted", n)
	}
	if n := r.waived(Alpha); n > 0 {
		counts += fmt.Sprintf(", %d in alpha versions", n)
	}
	total := fmt.Sprintf("%s; compared %s of %s with %s", counts, diag.Count(r.Versions, "version"), diag.Count(r.Kinds, "kind"), r.Against[0])
	if len(r.Against) > 1 {
		total += ", and took stored versions and further kinds from " + strings.Join(r.Against[1:], ", ")
	}
	return total
}

type jsonDocument struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Summary  jsonSummary   `json:"summary"`
}

type jsonSummary struct {
	Verdict   Verdict       `json:"verdict"`
	Breaking  int           `json:"breaking"`
	Undecided int           `json:"undecided"`
	Safe      int           `json:"safe"`
	Alpha     int           `json:"alpha"`
	Against   []string      `json:"against"`
	Kinds     int           `json:"kinds"`
	Versions  int           `json:"versions"`
	Unchecked []string      `json:"unchecked"`
	Accepted  []jsonFinding `json:"accepted"`
	Additions []jsonFinding `json:"additions"`
}

type jsonFinding struct {
	Name       string          `json:"name"`
	Verdict    Verdict         `json:"verdict"`
	Affects    []Party         `json:"affects"`
	APIVersion string          `json:"apiVersion"`
	Kind       string          `json:"kind"`
	Path       string          `json:"path"`
	Paths      int             `json:"paths"`
	File       string          `json:"file"`
	Line       int             `json:"line"`
	Column     int             `json:"column"`
	Message    string          `json:"message"`
	Hint       string          `json:"hint,omitempty"`
	Waiver     Waiver          `json:"excuse,omitempty"`
	Ratchet    string          `json:"ratchet,omitempty"`
	Example    json.RawMessage `json:"example,omitempty"`
	OldExample json.RawMessage `json:"oldExample,omitempty"`
}

func (r *Report) document(p diag.Printer) jsonDocument {
	d := jsonDocument{Version: 1, Findings: []jsonFinding{}, Summary: jsonSummary{
		Verdict: Safe, Breaking: r.Count(Breaking), Undecided: r.Count(Undecided), Safe: r.Count(Safe), Alpha: r.waived(Alpha),
		Against: r.Against, Kinds: r.Kinds, Versions: r.Versions, Unchecked: append([]string{}, r.Unchecked...),
		Accepted: []jsonFinding{}, Additions: []jsonFinding{},
	}}
	if d.Summary.Breaking > 0 {
		d.Summary.Verdict = Breaking
	} else if d.Summary.Undecided > 0 {
		d.Summary.Verdict = Undecided
	}
	for _, f := range r.Findings {
		if f.Waiver == Accepted {
			d.Summary.Accepted = append(d.Summary.Accepted, f.forJSON(p))
		} else {
			d.Findings = append(d.Findings, f.forJSON(p))
		}
	}
	for _, f := range r.Additions {
		d.Summary.Additions = append(d.Summary.Additions, f.forJSON(p))
	}
	return d
}

func (f *Finding) forJSON(p diag.Printer) jsonFinding {
	encode := func(o object) json.RawMessage {
		if o == nil {
			return nil
		}
		return json.RawMessage(example.Encode(o))
	}
	line, column := f.At.Position()
	return jsonFinding{
		Name: f.Name, Verdict: f.Verdict, Affects: append([]Party{}, f.Affects...), APIVersion: strings.TrimSuffix(f.GroupVersion.String(), "/"),
		Kind: f.Kind, Path: cmp.Or(f.Path, "."), Paths: len(f.Places), File: filepath.ToSlash(p.Path(f.At.Path())), Line: line, Column: column,
		Message: f.Message, Hint: f.Hint, Waiver: f.Waiver, Ratchet: f.Ratchet, Example: encode(f.Example), OldExample: encode(f.OldExample),
	}
}
