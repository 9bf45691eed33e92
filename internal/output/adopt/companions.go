package adopt

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// isCompanion reports whether a generator, ours or another's, writes one file beside the user's own code.
func isCompanion(generator string) bool {
	return slices.ContainsFunc(companion.Tools, func(t companion.Tool) bool { return generator == string(t.Name) || generator == t.Replaces })
}

// findCompanions adds the entries for conversions, defaulters, registrations and OpenAPI definitions.
func (s *search) findCompanions() {
	for _, tool := range companion.Tools {
		s.findCompanion(tool, s.companions[string(tool.Name)], "")
		s.findCompanion(tool, s.companions[tool.Replaces], tool.Replaces)
	}
	if len(s.spokes) > 0 && len(s.companions[string(marker.Converter)]) == 0 {
		s.Entries = append(s.Entries, &Entry{Generator: string(marker.Converter), IsNew: true, folders: slices.Concat(s.spokes, s.apis)})
	}
	// object has no argument for the name of its file.
	const peer = "deepcopy-gen"
	files := s.foreign[peer]
	if len(files) > 0 && !slices.ContainsFunc(files, func(path string) bool { return filepath.Base(path) != copiesFile }) {
		s.findCompanion(companion.Tool{Name: marker.Object, FileName: copiesFile}, files, peer)
		delete(s.foreign, peer)
	}
}

// findCompanion adds an entry for each name that a tool's files have, or for each file of definitions. writtenBy is "" for our own.
func (s *search) findCompanion(tool companion.Tool, files []string, writtenBy string) {
	byName := map[string]*Entry{}
	for _, path := range files {
		name, text := filepath.Base(path), readWhole(path)
		isDefinitions := tool == companion.Definitions
		if isDefinitions && !bytes.Contains(text, []byte("func GetOpenAPIDefinitions(")) {
			continue
		}
		e := byName[name]
		if e == nil || isDefinitions {
			e = &Entry{Generator: string(tool.Name), arguments: jsonval.Obj(), replaces: writtenBy}
			if name != tool.FileName {
				e.arguments.Set("fileName", jsonval.Str(name))
			}
			if headers := s.headersOf(text); len(headers) > 0 {
				e.arguments.Members = append(e.arguments.Members, headers[0]...)
			}
			byName[name], s.Entries = e, append(s.Entries, e)
		}
		if isDefinitions {
			e.Out, e.folders = s.relative(filepath.Dir(path)), s.definedIn(text)
		} else {
			e.folders = append(e.folders, filepath.Dir(path))
		}
	}
	for _, e := range byName {
		e.others = without(s.marked, e.folders)
		if tool == companion.Conversion || tool == companion.Defaulter {
			// Only a package with the tag gets a file.
			e.others = slices.DeleteFunc(e.others, func(dir string) bool { return !slices.Contains(s.tagged, dir) && !slices.Contains(s.spokes, dir) })
		}
	}
}

// definedIn returns the folders of the packages whose types a file of OpenAPI definitions has.
func (s *search) definedIn(text []byte) (folders []string) {
	mentions := func(p *model.Package) bool {
		m := p.Markers().First(marker.ModelPackage)
		return bytes.Contains(text, []byte(`"`+p.Path+".")) || bytes.Contains(text, []byte(strconv.Quote(p.Path))) ||
			m != nil && bytes.Contains(text, []byte(`"`+m.Value.Text+"."))
	}
	for _, p := range s.project.Roots {
		if mentions(p) {
			folders = append(folders, p.Dir)
		}
	}
	return folders
}
