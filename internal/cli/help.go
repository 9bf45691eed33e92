package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/golang/marker"
)

// jsonLevel is how often -h or -w is given to get JSON.
const jsonLevel = 4

// printOptions lists the generators, the paths option and the output rules.
func printOptions(w io.Writer, level int) {
	defs := optionRegistry().Defs()
	if level >= jsonLevel {
		printJSON(w, defs)
		return
	}
	printDefs(w, slices.DeleteFunc(slices.Clone(defs), func(d *marker.Def) bool { return d.Category == "" }), "", level)
}

// printMarkers lists the markers of the jobs' generators, or of all if there is no job.
func printMarkers(w io.Writer, jobs []job, level int) {
	defs := slices.DeleteFunc(slices.Clone(marker.Builtin.Defs()), func(d *marker.Def) bool {
		return d.Generator == "" || len(jobs) > 0 && !slices.ContainsFunc(jobs, func(j job) bool { return j.Reads(d) })
	})
	if level >= jsonLevel {
		printJSON(w, defs)
		return
	}
	printDefs(w, defs, "+", level)
}

// byCategory groups definitions, in the order in which the categories first appear.
func byCategory(defs []*marker.Def) [][]*marker.Def {
	var groups [][]*marker.Def
	for _, d := range defs {
		i := slices.IndexFunc(groups, func(g []*marker.Def) bool { return g[0].Category == d.Category })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], d)
	}
	return groups
}

func printDefs(w io.Writer, defs []*marker.Def, prefix string, level int) {
	for _, group := range byCategory(defs) {
		fmt.Fprintf(w, "\n%s%s:\n", strings.ToUpper(group[0].Category[:1]), group[0].Category[1:])
		for _, d := range group {
			where := ""
			if prefix != "" {
				where = "  (" + strings.Join(d.Scope.Names(), ", ") + ")"
			}
			fmt.Fprintf(w, "  %s%s%s\n      %s\n", prefix, d.Syntax(), where, d.Help)
			if level > 1 {
				printDetails(w, d, level)
			}
		}
	}
}

func printDetails(w io.Writer, d *marker.Def, level int) {
	for _, a := range d.Args {
		fmt.Fprintf(w, "      %s=<%s>\n          %s\n", a.Name, a.Type, a.Help)
	}
	if details := d.Details(); level > 2 && details != "" {
		fmt.Fprintf(w, "      %s\n", details)
	}
}

// The JSON help has the shape of controller-gen's, for the scripts that read that.
type (
	jsonCategory struct {
		Category string       `json:"category"`
		Markers  []jsonMarker `json:"markers"`
	}
	jsonMarker struct {
		Name     string      `json:"name"`
		Target   string      `json:"target"`
		Summary  string      `json:"summary"`
		Details  string      `json:"details,omitempty"`
		Category string      `json:"category"`
		Prefer   string      `json:"deprecatedInFavorOf,omitempty"`
		Fields   []jsonField `json:"fields,omitempty"`
	}
	jsonField struct {
		Name string `json:"name"`
		jsonType
		Summary string `json:"summary"`
	}
	jsonType struct {
		Type     string    `json:"type"`
		Optional bool      `json:"optional"`
		ItemType *jsonType `json:"itemType,omitempty"`
	}
)

func printJSON(w io.Writer, defs []*marker.Def) {
	var categories []jsonCategory
	for _, group := range byCategory(defs) {
		c := jsonCategory{Category: group[0].Category}
		for _, d := range group {
			m := jsonMarker{Name: d.Name, Summary: d.Help, Details: d.Details(), Category: d.Category, Prefer: d.Prefer}
			args := d.Args
			if d.Value != nil {
				args = []marker.Arg{*d.Value}
			}
			for _, a := range args {
				t := jsonType{Type: a.Type.String(), Optional: a.Optional}
				if item, ok := strings.CutPrefix(t.Type, "[]"); ok {
					t.Type, t.ItemType = "slice", &jsonType{Type: item}
				}
				m.Fields = append(m.Fields, jsonField{a.Name, t, a.Help})
			}
			for _, m.Target = range d.Scope.Names() {
				c.Markers = append(c.Markers, m)
			}
		}
		categories = append(categories, c)
	}
	_ = json.NewEncoder(w).Encode(categories)
}
