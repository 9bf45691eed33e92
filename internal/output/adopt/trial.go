package adopt

import (
	"bytes"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// This file runs a generator in memory, and varies its arguments.

// on returns the project of the packages in some folders.
func (s *search) on(folders []string, compat bool) *project.Project {
	roots := slices.DeleteFunc(slices.Clone(s.project.Roots), func(p *model.Package) bool { return !slices.Contains(folders, p.Dir) })
	return s.project.WithCompat(compat).WithRoots(roots)
}

// run returns the files that an entry gives on a project, and the errors.
func (s *search) run(e *Entry, p *project.Project) ([]output.File, []diag.Diagnostic) {
	g, _ := plan.Generator(e.Generator)
	job := plan.Job{Generator: g, Project: p, Arguments: &marker.Marker{Name: e.Generator, Def: g.Option, Value: e.arguments}, Omit: e.omit}
	job.To = plan.Rule{Name: "artifacts", Manifests: locate.Abs(s.Root, filepath.FromSlash(e.Out))}
	if e.layout == config.LayoutBundle {
		job.To.Name = plan.RuleFile
	}
	var problems diag.List
	out := plan.Run([]plan.Job{job}, gen.Request{Version: s.Version, AsksServer: new(false), Diags: &problems})
	return out.Files, diag.Errors(problems.Sorted())
}

// distance says how far an entry's files are from those on disk. It is 0 if they are equal.
func (s *search) distance(e *Entry, p *project.Project) (total int) {
	files, errors := s.run(e, p)
	if len(errors) > 0 || len(files) == 0 {
		return math.MaxInt
	}
	for _, f := range files {
		if old := readWhole(f.Path); !bytes.Equal(old, f.Data) {
			total += 1 + max(len(old)-len(f.Data), len(f.Data)-len(old))
		}
	}
	return total
}

// A choice is some arguments that may be added to an entry.
type choice []jsonval.Member

func argument(name string, value jsonval.Value) choice { return choice{{Key: name, Value: value}} }

// improve adds to an entry, from each list of choices, the one that brings its files nearest to those on disk, if any does.
// One argument can hide the effect of another, so it goes through the lists twice. It returns the distance that is left.
func (s *search) improve(e *Entry, p *project.Project, lists ...[]choice) int {
	base, chosen := e.arguments, make([]choice, len(lists))
	distanceWith := func(chosen []choice) int {
		e.arguments = jsonval.Obj(slices.Concat(base.Members, slices.Concat(chosen...))...)
		return s.distance(e, p)
	}
	best := distanceWith(chosen)
	for round, before := 0, -1; round < 2 && best != before; round++ {
		before = best
		for i, list := range lists {
			for _, c := range list {
				if best == 0 {
					break
				}
				tried := slices.Clone(chosen)
				tried[i] = c
				if distance := distanceWith(tried); distance < best {
					best, chosen = distance, tried
				}
			}
		}
	}
	e.arguments = jsonval.Obj(slices.Concat(base.Members, slices.Concat(chosen...))...)
	return best
}

// headersOf returns the arguments headerFile and year for each file whose text opens a generated one, spacing aside.
func (s *search) headersOf(generated []byte) (choices []choice) {
	opening := strings.Join(strings.Fields(string(generated[:min(len(generated), headSize)])), " ")
	for _, path := range s.headers {
		template := strings.Join(strings.Fields(strings.ToValidUTF8(string(readStart(path)), "")), " ")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(template), " YEAR", `(?: (\d[\d-]*))? ?`)
		match := regexp.MustCompile(pattern).FindStringSubmatch(opening)
		if template == "" || match == nil {
			continue
		}
		c := argument("headerFile", jsonval.Str(s.relative(path)))
		if len(match) > 1 && match[1] != "" {
			c = append(c, argument("year", jsonval.Str(match[1]))...)
		}
		choices = append(choices, c)
	}
	return choices
}
