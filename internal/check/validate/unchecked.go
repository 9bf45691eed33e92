package validate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// A reason says why something went unchecked. Its values are stable.
type reason string

const (
	reasonNoSchema  reason = "no-schema"
	reasonNotObject reason = "not-object"
	reasonEmpty     reason = "empty"
	reasonChart     reason = "chart"
	reasonRemote    reason = "remote"
	reasonPlugin    reason = "plugin"
	reasonBuild     reason = "build"
	reasonFlux      reason = "flux"
	reasonPatch     reason = "patch"
	reasonValues    reason = "values"
	reasonCRD       reason = "crd"
	reasonUnused    reason = "unused"
	reasonVariable  reason = "variable"
	reasonEncrypted reason = "encrypted"
	reasonRules     reason = "rules"
	reasonOld       reason = "old"
	reasonDecoding  reason = "decoding"
)

// fails reports whether the run fails for the reason. The others are parts of an object for which the user has nothing to give.
func (r reason) fails() bool {
	return !slices.Contains([]reason{
		reasonNotObject, reasonEncrypted, reasonFlux, reasonPatch, reasonValues, reasonRules, reasonOld, reasonDecoding, reasonPolicy,
	}, r)
}

// The most places that are kept of one Unchecked, and that its line of text shows.
const mostPlaces, mostPlacesShown = 100, 3

// An omission is one thing that went unchecked. Finding its position takes time, so that is left until it is shown.
type omission struct {
	reason     reason
	what, hint string
	at         func() diag.Range
}

// An Unchecked is all that went unchecked for one cause.
type Unchecked struct {
	Reason reason `json:"reason"`
	What   string `json:"what"`
	Hint   string `json:"hint,omitempty"`
	Count  int    `json:"count"`
	// Places are the first ones, as file:line.
	Places []string `json:"places"`
	first  diag.Range
	// fails is set if the user has not left it out.
	fails bool
}

func (s *Summary) omit(o omission, fails bool) {
	i := slices.IndexFunc(s.Unchecked, func(u *Unchecked) bool { return u.What == o.what && u.fails == fails })
	if i < 0 {
		i, s.Unchecked = len(s.Unchecked), append(s.Unchecked, &Unchecked{Reason: o.reason, What: o.what, Hint: o.hint, first: o.at(), fails: fails})
	}
	u := s.Unchecked[i]
	u.Count++
	if u.Count <= mostPlaces {
		at := o.at()
		line, _ := at.Position()
		u.Places = append(u.Places, fmt.Sprintf("%s:%d", at.Path(), line))
	}
}

// warning returns the entry at its first place.
func (u *Unchecked) warning() diag.Diagnostic {
	places := slices.Clone(u.Places[:min(len(u.Places), mostPlacesShown)])
	if u.Count > len(places) {
		places = append(places, fmt.Sprintf("%d more", u.Count-len(places)))
	}
	return diag.Warnf(u.first, nameUnchecked, "not checked: %s (%s)", u.What, strings.Join(places, ", ")).WithHint("%s", u.Hint)
}

// startOf returns the position of a file as a whole.
func startOf(file string) func() diag.Range {
	return func() diag.Range { return diag.Range{Source: diag.OneLine(file, 1, nil)} }
}
