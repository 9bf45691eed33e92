package adopt

import (
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// choosePackages turns the folders of the entries into patterns. Those of the CRDs are the project's, which other entries need not repeat.
func (s *search) choosePackages() {
	var apis []string
	for _, e := range s.Entries {
		if e.Generator == string(marker.CRD) && !e.isFixture() {
			apis = append(apis, e.folders...)
		}
	}
	if len(apis) == 0 {
		apis = s.apis
	}
	roots := s.cover(apis, without(s.apis, apis), false)
	s.packages = s.patterns(roots)
	if len(s.existing.Packages) > 0 {
		roots, s.packages = nil, nil
	} else if len(apis) == 0 {
		s.packages = []string{"./..."}
	}
	isCovered := func(dir string) bool {
		return slices.ContainsFunc(roots, func(root area) bool { return root.holds(dir) })
	}
	for _, e := range s.Entries {
		// A marker for a role or a webhook may be added to any package.
		wide := e.Generator == string(marker.RBAC) || e.Generator == string(marker.Webhook)
		isProject := !slices.ContainsFunc(e.folders, func(dir string) bool { return !isCovered(dir) }) && !slices.ContainsFunc(e.others, isCovered)
		if own := s.patterns(s.cover(e.folders, e.others, wide)); len(e.folders) > 0 && (wide || !isProject) && !slices.Equal(own, s.packages) {
			e.packages = own
		}
	}
}

// An area is a folder, perhaps with all below it.
type area struct {
	dir  string
	deep bool
}

func (a area) holds(dir string) bool { return dir == a.dir || a.deep && locate.IsWithin(dir, a.dir) }

// cover returns the widest areas that hold the wanted folders, and none of the others nor any other module. They are wide so that they
// also hold the next version or controller. Unless wide is set, an area ends at a folder named api or apis, and below the root.
func (s *search) cover(wanted, others []string, wide bool) (areas []area) {
	for _, module := range s.modules {
		if module != s.Root && !slices.ContainsFunc(slices.Concat(wanted, s.apis), func(dir string) bool { return locate.ModuleRoot(dir) == module }) {
			others = append(slices.Clip(others), module)
		}
	}
	for _, dir := range distinct(wanted) {
		best := area{dir: dir}
		for above := range locate.Ancestors(dir, s.Root) {
			wider := area{above, true}
			if slices.ContainsFunc(others, wider.holds) || !wide && above == s.Root && above != dir {
				break
			}
			best = wider
			if name := filepath.Base(above); !wide && (name == "api" || name == "apis") {
				break
			}
		}
		if !slices.ContainsFunc(areas, func(a area) bool { return a.holds(dir) }) {
			areas = append(slices.DeleteFunc(areas, func(a area) bool { return best.holds(a.dir) }), best)
		}
	}
	return areas
}

func (s *search) patterns(areas []area) (patterns []string) {
	for _, a := range areas {
		pattern := "./" + s.relative(a.dir)
		if a.dir == s.Root {
			pattern = "."
		}
		if a.deep {
			pattern += "/..."
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}
