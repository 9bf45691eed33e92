package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/project"
)

// jsonLevel is how often -h or -w is given to get JSON.
const jsonLevel = 4

// printOptions lists the generators, the paths option and the output rules.
func printOptions(w io.Writer, level int) {
	printDefs(w, slices.DeleteFunc(slices.Clone(optionRegistry().Defs()), func(d *marker.Def) bool { return d.Category == "" }), "", level)
}

// namedGenerators returns the generators among the words of a command line.
func namedGenerators(args []string) []gen.Generator {
	return slices.DeleteFunc(slices.Clone(plan.Generators), func(g gen.Generator) bool {
		return !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(strings.TrimPrefix(arg, "+")+":", g.Option.Name+":") })
	})
}

// printGenerators prints the help of each generator, with its arguments and its output rules, and then the flags.
func printGenerators(w io.Writer, named []gen.Generator, flags string) {
	for _, g := range named {
		name := g.Option.Name
		fmt.Fprintf(w, "%s\n\nUsage:\n  crdwright [FLAGS] %s[:ARG=VALUE,...] [paths=PACKAGES] [output:%[2]s:RULE]\n\nArguments:\n", g.Option.Help, name)
		printDetails(w, g.Option, jsonLevel-1)
		fmt.Fprintf(w, "\nPaths and output rules:\n  %s\n      %s\n", pathsOption.Syntax(), pathsOption.Help)
		for _, rule := range plan.OutputRules {
			if plan.Takes(name, rule.Name) {
				fmt.Fprintf(w, "  output:%s:%s\n      %s\n", name, rule.Syntax(), rule.Help)
			}
		}
		fmt.Fprintf(w, "\n\"crdwright %s -w\" lists its markers.\n\n", name)
	}
	fmt.Fprintf(w, "Flags:\n%s", flags)
}

func versionCommand(env Env) command {
	return command{&cobra.Command{Use: "version", Short: "show the version"}, nil, func(args []string) (int, error) {
		if len(args) > 0 {
			return 0, errors.New("version takes no argument")
		}
		printVersion(env.Stdout)
		return 0, nil
	}}
}

func printVersion(w io.Writer) {
	fmt.Fprintf(w, "Version: crdwright %s (takes the arguments of controller-gen %s)\n", version(), project.ControllerGenVersion)
}

// printMarkers lists the markers of the jobs' generators, or of all if there is no job.
func printMarkers(w io.Writer, jobs []plan.Job, level int) {
	defs := slices.DeleteFunc(slices.Clone(marker.Builtin.Defs()), func(d *marker.Def) bool {
		return d.Generator == "" || len(jobs) > 0 && !slices.ContainsFunc(jobs, func(j plan.Job) bool { return j.Reads(d) })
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
