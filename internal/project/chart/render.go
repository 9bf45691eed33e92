package chart

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/project/program"
)

// A Release says how to render a chart. Its zero value takes Helm's defaults and the chart's own values.
type Release struct {
	Name, Namespace string
	// Values are merged into the chart's own, in order.
	Values []jsonval.Value
	// KubeVersion and APIVersions are what templates see as .Capabilities.
	KubeVersion string
	APIVersions []string
	SkipCRDs    bool
}

// A Rendering is what a chart makes.
type Rendering struct {
	chart  *Chart
	output []byte
}

// A Failure says why a chart does not render. Its message may quote a value.
type Failure struct {
	// At is the line of the template that Helm names, or else the chart.
	At      diag.Range
	Message string
	// NeedsValues is set if the chart itself asks for other values: with required, with fail, or by its schema.
	NeedsValues bool
}

// FindHelm returns helm from a list of folders such as PATH, or "".
func FindHelm(folders string) string { return program.Find(folders, "helm") }

// Render renders a copy of a chart that has no problems, and lacks no dependency.
func (c *Chart) Render(helm string, r Release) (*Rendering, *Failure) {
	scratch, err := output.NewScratch("chart")
	if err != nil {
		return nil, &Failure{At: c.At(), Message: err.Error()}
	}
	defer scratch.Remove()
	rendering, stage, home := &Rendering{chart: c}, filepath.Join(scratch.Dir, "chart"), filepath.Join(scratch.Dir, "helm")
	err = scratch.Fill(func(ctx context.Context) (err error) {
		args := []string{"template", "--namespace=" + cmp.Or(r.Namespace, "default")}
		if !r.SkipCRDs {
			args = append(args, "--include-crds")
		}
		if r.KubeVersion != "" {
			args = append(args, "--kube-version="+r.KubeVersion)
		}
		for _, version := range r.APIVersions {
			args = append(args, "--api-versions="+version)
		}
		for i, values := range r.Values {
			file := filepath.Join(scratch.Dir, "values-"+strconv.Itoa(i)+".yaml")
			if err := os.WriteFile(file, yamlout.Append(nil, values), 0o600); err != nil {
				return err
			}
			args = append(args, "--values="+file)
		}
		if err := c.copyTo(stage); err != nil {
			return err
		}
		env := []string{"HELM_NO_PLUGINS=1", "HELM_CONFIG_HOME=" + home, "HELM_CACHE_HOME=" + home, "HELM_DATA_HOME=" + home}
		rendering.output, err = program.Run(ctx, env, helm, append(args, "--", cmp.Or(r.Name, "release-name"), stage)...)
		return err
	})
	if err != nil {
		return nil, c.failure(strings.ReplaceAll(err.Error(), stage, filepath.Dir(c.File)))
	}
	return rendering, nil
}

func (c *Chart) copyTo(folder string) error {
	for name, f := range c.files {
		// The rules have been applied, and would now meet the subcharts that were added.
		if name == ".helmignore" {
			continue
		}
		to := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, f.text, 0o600)); err != nil {
			return err
		}
	}
	for i, sub := range c.subcharts {
		if err := sub.copyTo(filepath.Join(folder, "charts", strconv.Itoa(i))); err != nil {
			return err
		}
	}
	return nil
}

// failure reads Helm's error, which has no other form than text.
func (c *Chart) failure(stderr string) *Failure {
	if _, cause, ok := strings.Cut("\n"+stderr, "\nError: "); ok {
		stderr = cause
	}
	stderr, _, _ = strings.Cut(stderr, "Use --debug flag")
	f := &Failure{At: c.At(), Message: strings.Join(strings.Fields(stderr), " ")}
	f.NeedsValues = strings.HasPrefix(f.Message, "execution error at") || strings.HasPrefix(f.Message, "values don't meet")
	if m := regexp.MustCompile(`([^\s("]+/templates/[^\s:)"]+)(?::(\d+))?`).FindStringSubmatch(f.Message); m != nil {
		if template, ok := c.find(m[1]); ok {
			line, _ := strconv.Atoi(m[2])
			f.At = template.lineAt(max(line, 1) - 1)
		}
	}
	return f
}

// find returns the file that Helm names as CHART/charts/SUBCHART/templates/FILE.
func (c *Chart) find(source string) (file, bool) {
	_, name, _ := strings.Cut(source, "/")
	below, isNested := strings.CutPrefix(name, "charts/")
	if !isNested {
		f, ok := c.files[name]
		return f, ok
	}
	subchart, _, _ := strings.Cut(below, "/")
	for _, dependency := range c.metadata.Lookup("dependencies").Items {
		if dependency.Lookup("alias").Text == subchart {
			subchart = dependency.Lookup("name").Text
			break
		}
	}
	if i := slices.IndexFunc(c.subcharts, func(sub *Chart) bool { return sub.name() == subchart }); i >= 0 {
		return c.subcharts[i].find(below)
	}
	return file{}, false
}

// A Piece is the documents that one template has made.
type Piece struct {
	Template  *Template
	Documents manifest.Stream
}

// Pieces returns the objects, in Helm's order.
func (r *Rendering) Pieces(o manifest.Options) (pieces []Piece) {
	for _, text := range bytes.Split(append([]byte("\n"), r.output...), []byte("\n---\n# Source: "))[1:] {
		source, text, _ := bytes.Cut(text, []byte("\n"))
		f, ok := r.chart.find(string(source))
		if !ok {
			f = r.chart.files[FileName]
		}
		pieces = append(pieces, Piece{&Template{f}, manifest.Read("<rendered from "+f.path+">", bytes.NewReader(text), o)})
	}
	return pieces
}

// CRDs returns documents among which are the CRDs that the chart in a folder installs with its own values.
// It needs helm only if a template mentions a CRD.
func CRDs(dir, folder, searchPath string, o manifest.Options) manifest.Stream {
	c := Load(dir, folder, nil)
	streams, problems := c.crds(FindHelm(searchPath), o)
	return func(yield func(*manifest.Document, *diag.Diagnostic) bool) {
		for _, problem := range problems {
			if !yield(nil, &problem) {
				return
			}
		}
		for _, stream := range streams {
			for d, problem := range stream {
				if !yield(d, problem) {
					return
				}
			}
		}
	}
}

func (c *Chart) crds(helm string, o manifest.Options) (streams []manifest.Stream, problems []diag.Diagnostic) {
	refuse := func(at diag.Range, message, hint string) ([]manifest.Stream, []diag.Diagnostic) {
		return nil, []diag.Diagnostic{diag.Errorf(at, Name, "%s", message).WithHint("%s", hint)}
	}
	const byHand = "render it yourself with helm template --include-crds, and name the result"
	plain, hasTemplated := c.crdFiles()
	switch {
	case len(c.Problems) > 0:
		return nil, c.Problems
	case !hasTemplated:
		for _, f := range plain {
			streams = append(streams, manifest.Read(f.path, bytes.NewReader(f.text), o))
		}
		return streams, nil
	case len(c.Missing) > 0:
		return refuse(c.At(), "the chart lacks its dependency "+c.Missing[0]+", which is never fetched", "run helm dependency build")
	case helm == "":
		return refuse(c.At(), "the chart has CRDs in its templates, and there is nothing to render it with", "put helm on PATH")
	}
	rendering, failure := c.Render(helm, Release{})
	if failure != nil {
		return refuse(failure.At, "the chart does not render: "+failure.Message, byHand)
	}
	for _, piece := range rendering.Pieces(o) {
		streams = append(streams, piece.Documents)
	}
	return streams, nil
}

// crdFiles returns the manifests in the crds folders of a chart and its subcharts, and reports whether a template may make more.
func (c *Chart) crdFiles() (plain []file, hasTemplated bool) {
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		if strings.HasPrefix(name, "crds/") && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
			plain = append(plain, c.files[name])
		} else if path.Ext(name) != ".md" && bytes.Contains(c.files[name].text, []byte("kind: CustomResourceDefinition")) {
			hasTemplated = true
		}
	}
	for _, sub := range c.subcharts {
		more, templated := sub.crdFiles()
		plain, hasTemplated = append(plain, more...), hasTemplated || templated
	}
	return plain, hasTemplated
}
