package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// Write sends the findings that are not accepted to a reporter, and returns the summary with which to close it. That lists the safe ones for people.
func (r *Report) Write(to *report.Reporter, format report.Format) (s report.Summary) {
	counts := jsonSummary{
		Verdict: Safe, Breaking: r.Count(Breaking), Undecided: r.Count(Undecided), Safe: r.Count(Safe), Alpha: r.waived(Alpha),
		Against: r.Against, Kinds: r.Kinds, Versions: r.Versions, Unchecked: append([]string{}, r.Unchecked...),
		Accepted: []json.RawMessage{}, Additions: []json.RawMessage{}, ShippedIn: r.ShippedIn, Objects: r.Objects,
	}
	if counts.Breaking > 0 || slices.ContainsFunc(r.Effects, r.isErrorEffect) {
		counts.Verdict = Breaking
	} else if counts.Undecided > 0 {
		counts.Verdict = Undecided
	}
	for _, note := range r.Unchecked {
		s.Lines, s.Notes = append(s.Lines, note), append(s.Notes, diag.Warnf(diag.Range{}, "unchecked", "%s", note))
	}
	for _, f := range r.Findings {
		if f.Waiver == Accepted {
			counts.Accepted = append(counts.Accepted, to.JSON(r.forReport(f)))
			continue
		}
		to.Add(r.forReport(f))
		if f.Verdict == Safe && format == report.Text {
			s.Lines = append(s.Lines, fmt.Sprintf("safe: %s%s: %s [%s]", f.Place, f.elsewhere(), f.Message, f.Name))
			if f.Hint != "" {
				s.Lines = append(s.Lines, "      = "+f.Hint)
			}
		}
	}
	for _, e := range r.Effects {
		if e.IsAccepted {
			counts.Accepted = append(counts.Accepted, to.JSON(r.effectForReport(e)))
		} else {
			to.Add(r.effectForReport(e))
		}
	}
	for _, f := range r.Additions {
		counts.Additions = append(counts.Additions, to.JSON(r.forReport(f)))
	}
	s.Lines, s.JSON = append(s.Lines, r.total()), counts
	return s
}

// Fails reports whether any finding is an error.
func (r *Report) Fails() bool {
	return slices.ContainsFunc(r.Findings, r.isError) || slices.ContainsFunc(r.Effects, r.isErrorEffect)
}

func (r *Report) isError(f *Finding) bool {
	return (f.Verdict == Breaking || f.Verdict == Undecided && !r.Lenient) && (f.Waiver == "" || f.Waiver == Alpha && r.Strict)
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

// maxShownExample is the most characters of an example in a format for people.
const maxShownExample = 1000

func shown(o object) string {
	text := []rune(example.Encode(o))
	if len(text) > maxShownExample {
		return string(text[:maxShownExample/2]) + fmt.Sprintf("... (%d characters; --format json has all)", len(text))
	}
	return string(text)
}

func (r *Report) forReport(f *Finding) report.Finding {
	d := diag.Diagnostic{Range: f.At, Name: f.Name, Hint: f.Hint, Message: f.Message}
	d.About = diag.About{Group: f.Group, Version: f.Version, Kind: f.Kind, Path: f.Path}
	if r.isError(f) {
		d.Severity = diag.Error
	}
	details := []string{"affects:  " + f.parties()}
	for _, line := range ratcheting(f.Ratchet, f.BlocksStatus) {
		details = append(details, "          "+line)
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
	return report.Finding{Diagnostic: d, Subject: fmt.Sprintf("%s: %s", f.Verdict, f.Place), Details: details, IsNote: f.Verdict == Safe, Data: jsonDetails{
		f.Verdict, append([]Party{}, f.Affects...), strings.TrimSuffix(f.GroupVersion.String(), "/"), f.Kind, cmp.Or(f.Path, "."), len(f.Places),
		f.Waiver, f.Ratchet, f.BlocksStatus, f.Example, f.OldExample,
	}}
}

type jsonDetails struct {
	Verdict      Verdict `json:"verdict"`
	Affects      []Party `json:"affects"`
	APIVersion   string  `json:"apiVersion"`
	Kind         string  `json:"kind"`
	Path         string  `json:"path"`
	Paths        int     `json:"paths"`
	Waiver       Waiver  `json:"excuse,omitempty"`
	Ratchet      string  `json:"ratchet,omitempty"`
	BlocksStatus bool    `json:"blocksStatus,omitempty"`
	Example      object  `json:"example,omitempty"`
	OldExample   object  `json:"oldExample,omitempty"`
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
	} else if r.Objects != nil {
		counts = r.objectTotal()
	}
	if n := r.waived(Accepted); n > 0 {
		counts += fmt.Sprintf(", %d accepted", n)
	}
	if n := r.waived(Alpha); n > 0 {
		counts += fmt.Sprintf(", %d in alpha versions", n)
	}
	total := fmt.Sprintf("%s; compared %s of %s with %s", counts, diag.Count(r.Versions, "version"), diag.Count(r.Kinds, "kind"), r.Against[0])
	if len(r.ShippedIn) > 0 {
		total += ", as shipped in " + brief(strings.Join(r.ShippedIn, ", "))
	}
	if len(r.Against) > 1 {
		total += ", and took stored versions and further kinds from " + strings.Join(r.Against[1:], ", ")
	}
	return total
}

type jsonSummary struct {
	Verdict   Verdict           `json:"verdict"`
	Breaking  int               `json:"breaking"`
	Undecided int               `json:"undecided"`
	Safe      int               `json:"safe"`
	Alpha     int               `json:"alpha"`
	Against   []string          `json:"against"`
	Kinds     int               `json:"kinds"`
	Versions  int               `json:"versions"`
	Unchecked []string          `json:"unchecked"`
	Accepted  []json.RawMessage `json:"accepted"`
	Additions []json.RawMessage `json:"additions"`
	ShippedIn []string          `json:"shippedIn,omitempty"`
	Objects   *ObjectCounts     `json:"objects,omitempty"`
}
