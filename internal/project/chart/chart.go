// Package chart renders a local Helm chart with the user's own helm, and traces each value back to its template.
//
// Helm is given a folder, so it looks for no repository. It runs without the user's settings, plugins and kubeconfig.
// All that it would still fetch is a reference in a schema of values, so such schemas are not applied.
package chart

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/ignore"
)

const (
	// Name is the name of this package's diagnostics.
	Name = "chart"
	// FileName is that of the file that makes a folder a chart.
	FileName = "Chart.yaml"
	// maxBytes bounds the files of a chart with those of its subcharts, as Helm bounds a packed one.
	maxBytes = 100 << 20
	// maxNesting bounds the subcharts inside each other.
	maxNesting = 10
)

// A Chart is a chart with its subcharts, in memory.
type Chart struct {
	// File is its Chart.yaml, as positions name it.
	File      string
	IsLibrary bool
	// Missing are the names of the dependencies that are nowhere among the files.
	Missing []string
	// HasRemoteSchema is set if a schema of values refers to another document.
	HasRemoteSchema bool
	// Problems keep it from being rendered.
	Problems []diag.Diagnostic

	metadata jsonval.Value
	// files are by their paths in the chart, with slashes. Those below charts are in the subcharts.
	files     map[string]file
	subcharts []*Chart
}

// A file has the path by which positions name it. That of a packed file goes on below its archive's.
type file struct {
	path string
	text []byte
}

// IsIn reports whether a folder holds a chart.
func IsIn(folder string) bool {
	info, err := os.Stat(filepath.Join(folder, FileName))
	return err == nil && info.Mode().IsRegular()
}

// Load reads the chart in a folder. Relative paths start at dir.
// elsewhere has the folders of charts by name, for the dependencies that the chart lacks.
func Load(dir, folder string, elsewhere map[string]string) *Chart {
	top := &Chart{File: filepath.Join(folder, FileName)}
	l := loader{dir: dir, elsewhere: elsewhere, top: top}
	if err := l.fromFolder(top, folder, 0); err != nil {
		top.Problems = append(top.Problems, diag.Errorf(top.At(), Name, "cannot read the chart: %v", err))
	}
	top.IsLibrary = top.metadata.Lookup("type").Text == "library"
	return top
}

// At returns the position of the chart as a whole.
func (c *Chart) At() diag.Range { return diag.Range{Source: diag.OneLine(c.File, 1, nil)} }

func (c *Chart) name() string { return c.metadata.Lookup("name").Text }

// A loader reads one chart, and notes in it what it finds in the subcharts.
type loader struct {
	dir       string
	elsewhere map[string]string
	top       *Chart
	size      int
}

func (l *loader) fromFolder(c *Chart, folder string, depth int) error {
	files := map[string]file{}
	ignored, _ := manifest.ObjectLimits.ReadFile(locate.Abs(l.dir, filepath.Join(folder, ".helmignore")))
	if err := l.walk(folder, "", ignore.Parse(string(ignored)), files); err != nil {
		return err
	}
	return l.fill(c, files, depth)
}

// walk reads the files below a folder of a chart. Like Helm, it follows links.
func (l *loader) walk(root, below string, ignored ignore.Rules, into map[string]file) error {
	const maxDepth = 40
	entries, err := os.ReadDir(locate.Abs(l.dir, filepath.Join(root, below)))
	if err != nil {
		return err
	} else if strings.Count(below, "/") > maxDepth {
		return fmt.Errorf("its directories are nested more than %d deep", maxDepth)
	}
	for _, e := range entries {
		name := path.Join(below, e.Name())
		shown := filepath.Join(root, name)
		info, err := os.Stat(locate.Abs(l.dir, shown))
		switch {
		case e.Name() == ".git" || ignored.Match(name, err == nil && info.IsDir()):
			continue
		case err != nil:
		case info.IsDir():
			err = l.walk(root, name, ignored, into)
		case info.Mode().IsRegular():
			var from *os.File
			if from, err = os.Open(locate.Abs(l.dir, shown)); err == nil {
				into[name], err = l.read(shown, from)
				_ = from.Close()
			}
		}
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("%s: %w", shown, cause.Err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) read(shown string, from io.Reader) (file, error) {
	text, err := io.ReadAll(io.LimitReader(from, int64(maxBytes-l.size)+1))
	// An empty file takes room too.
	l.size += len(text) + 512
	if l.size > maxBytes {
		err = fmt.Errorf("its files are larger than %d MiB together", maxBytes>>20)
	}
	return file{shown, text}, err
}

// unpack returns the files of a packed chart.
func (l *loader) unpack(archive file) (map[string]file, error) {
	plain, err := gzip.NewReader(bytes.NewReader(archive.text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", archive.path, err)
	}
	files := map[string]file{}
	for entries := tar.NewReader(io.LimitReader(plain, 2*maxBytes)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", archive.path, err)
		}
		_, name, _ := strings.Cut(path.Clean(header.Name), "/")
		if header.Typeflag != tar.TypeReg {
			continue
		} else if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s has a file outside its chart", archive.path)
		}
		if files[name], err = l.read(filepath.Join(archive.path, name), entries); err != nil {
			return nil, err
		}
	}
}

// fill sorts files into a chart and its subcharts, and adds the dependencies that are elsewhere.
func (l *loader) fill(c *Chart, files map[string]file, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("its subcharts are nested more than %d deep", maxNesting)
	}
	c.files, c.File = files, cmp.Or(files[FileName].path, c.File)
	c.metadata = l.screen(files[FileName])
	l.screen(files["values.yaml"])
	if schema, ok := files["values.schema.json"]; ok && !isSelfContained(schema.text) {
		l.top.HasRemoteSchema = true
		delete(files, "values.schema.json")
	}
	nested, err := l.takeSubcharts(files)
	if err != nil {
		return err
	}
	for _, files := range nested {
		c.subcharts = append(c.subcharts, &Chart{})
		if err := l.fill(c.subcharts[len(c.subcharts)-1], files, depth+1); err != nil {
			return err
		}
	}
	if len(c.metadata.Lookup("dependencies").Items) == 0 && files["requirements.yaml"].text != nil {
		c.metadata.Set("dependencies", l.screen(files["requirements.yaml"]).Lookup("dependencies"))
	}
	return l.addDependencies(c, depth)
}

// takeSubcharts removes the files below charts, and returns those of each subchart, unpacked.
func (l *loader) takeSubcharts(files map[string]file) (subcharts []map[string]file, err error) {
	byEntry := map[string]map[string]file{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		below, isNested := strings.CutPrefix(name, "charts/")
		if !isNested {
			continue
		}
		entry, rest, _ := strings.Cut(below, "/")
		switch {
		case entry[0] == '_' || entry[0] == '.':
		case rest == "" && path.Ext(entry) == ".tgz":
			unpacked, err := l.unpack(files[name])
			if err != nil {
				return nil, err
			}
			subcharts = append(subcharts, unpacked)
		case rest != "":
			if byEntry[entry] == nil {
				byEntry[entry] = map[string]file{}
				subcharts = append(subcharts, byEntry[entry])
			}
			byEntry[entry][rest] = files[name]
		}
		delete(files, name)
	}
	return subcharts, nil
}

// addDependencies does what helm dependency build does for those that are local.
func (l *loader) addDependencies(c *Chart, depth int) error {
	for _, dependency := range c.metadata.Lookup("dependencies").Items {
		name := dependency.Lookup("name").Text
		if slices.ContainsFunc(c.subcharts, func(sub *Chart) bool { return sub.name() == name }) {
			continue
		}
		folder := l.elsewhere[name]
		if local, ok := strings.CutPrefix(dependency.Lookup("repository").Text, "file://"); ok {
			folder = locate.Abs(filepath.Dir(c.File), local)
		}
		if folder == "" || !IsIn(locate.Abs(l.dir, folder)) {
			l.top.Missing = append(l.top.Missing, name)
			continue
		}
		c.subcharts = append(c.subcharts, &Chart{})
		if err := l.fromFolder(c.subcharts[len(c.subcharts)-1], folder, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// screen returns the first document of a file that Helm parses, and notes it if that is malformed or past a limit.
func (l *loader) screen(f file) (first jsonval.Value) {
	for d, problem := range manifest.Read(f.path, bytes.NewReader(f.text), manifest.Options{}) {
		if problem != nil {
			l.top.Problems = append(l.top.Problems, *problem)
		} else if first.Kind == jsonval.Null {
			first = d.Value
		}
	}
	return first
}

// isSelfContained reports whether a JSON Schema is sure to be used without another document.
func isSelfContained(text []byte) bool {
	draft := regexp.MustCompile(`^https?://json-schema\.org/(draft-0[467]/|draft/(2019-09|2020-12)/)?schema#?$`)
	var refersOutside func(jsonval.Value) bool
	refersOutside = func(v jsonval.Value) bool {
		return slices.ContainsFunc(v.Items, refersOutside) || slices.ContainsFunc(v.Members, func(m jsonval.Member) bool {
			switch {
			case m.Value.Kind != jsonval.String:
				return refersOutside(m.Value)
			case m.Key == "$schema":
				return !draft.MatchString(m.Value.Text)
			}
			return slices.Contains([]string{"$ref", "$dynamicRef", "$recursiveRef"}, m.Key) && !strings.HasPrefix(m.Value.Text, "#")
		})
	}
	schema, err := jsonval.Parse(bytes.TrimPrefix(text, []byte("\uFEFF")))
	return err == nil && !refersOutside(schema)
}
