package locate

// The folders that go.mod names are those of a build only if it is tidy, and agrees with the vendor folder.
// The tests here are quick and err towards doubt. In doubt, the go command decides.

import (
	"bytes"
	"errors"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// Check returns the error with which the go command refuses to build packages of the module, if go.mod is at fault.
func (r *Resolver) Check(paths []string) error {
	if !r.doubtful || usesDriver() {
		return nil
	}
	// With -e, a package that is missing or broken is left to the loader, which knows where it is imported.
	cmd := exec.Command("go", append([]string{"list", "-e", "-deps", "-f", " ", "--"}, paths...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	if r.alone {
		cmd.Env = append(cmd.Environ(), "GOWORK=off")
	}
	if err := cmd.Run(); err != nil {
		if stderr.Len() == 0 {
			return err
		}
		return errors.New(strings.Join(strings.Fields(strings.TrimPrefix(stderr.String(), "go: ")), " "))
	}
	return nil
}

// replacement returns what stands for a module: itself, another, or a folder, which has no version.
func replacement(m module.Version, replacements []*modfile.Replace) module.Version {
	target, exact := m, false
	for _, rep := range replacements {
		if rep.Old == m || rep.Old.Path == m.Path && rep.Old.Version == "" && !exact {
			target, exact = rep.New, rep.Old == m
		}
	}
	return target
}

// isTidy reports whether go.mod names each module once, and in a version that no other exceeds and nothing excludes.
func (r *Resolver) isTidy(mod *modfile.File) bool {
	selected := map[string]string{}
	for _, req := range mod.Require {
		if selected[req.Mod.Path] != "" || slices.ContainsFunc(mod.Exclude, func(x *modfile.Exclude) bool { return x.Mod == req.Mod }) {
			return false
		}
		selected[req.Mod.Path] = req.Mod.Version
	}
	if r.vendor {
		return true
	}
	for _, req := range mod.Require {
		// A module that is not in the cache is not read from there either.
		text, _ := r.finder.ReadFile(r.goModOf(replacement(req.Mod, mod.Replace)))
		if exceeds(string(text), selected, mod.Go.Version) {
			return false
		}
	}
	return true
}

func (r *Resolver) goModOf(m module.Version) string {
	if m.Version == "" {
		return filepath.Join(Abs(r.Dir, m.Path), "go.mod")
	}
	path, _ := module.EscapePath(m.Path)
	escaped, _ := module.EscapeVersion(m.Version)
	return filepath.Join(r.finder.Env.GOMODCACHE, "cache", "download", path, "@v", escaped+".mod")
}

// exceeds reports whether a go.mod asks for a later Go, or a later version of a module, than the selected one.
// It only splits lines, because parsing a hundred such files takes longer than generating a small API.
func exceeds(goMod string, selected map[string]string, goVersion string) bool {
	for line := range strings.Lines(goMod) {
		first, rest := nextWord(line)
		if first == "require" {
			first, rest = nextWord(rest)
		}
		second, _ := nextWord(rest)
		if have := selected[first]; have != "" && have != second && semver.Compare(second, have) > 0 {
			return true
		}
		// Before Go 1.21 the line was only advice.
		if first == "go" && version.Compare("go"+second, "go1.21") >= 0 && version.Compare("go"+second, "go"+goVersion) > 0 {
			return true
		}
	}
	return false
}

func nextWord(s string) (word, rest string) {
	s = strings.TrimLeft(s, " \t(")
	end := strings.IndexAny(s, " \t\r\n(")
	if end < 0 {
		end = len(s)
	}
	word, _, _ = strings.Cut(s[:end], "//")
	return strings.Trim(word, `"`), s[end:]
}

// readVendor returns the packages that vendor/modules.txt lists, and whether it was written for this go.mod.
func (r *Resolver) readVendor(mod *modfile.File) (packages map[string]bool, agrees bool) {
	// Without the file, every requirement is missing from it.
	text, _ := os.ReadFile(filepath.Join(r.Dir, "vendor", "modules.txt"))
	packages = map[string]bool{}
	var header string
	var explicit, replaced []string
	for line := range strings.Lines(string(text)) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "## explicit"):
			explicit = append(explicit, header)
		case strings.HasPrefix(line, "# "):
			header = line[len("# "):]
			if strings.Contains(header, " => ") {
				replaced = append(replaced, header)
			}
		case !strings.HasPrefix(line, "#"):
			packages[line] = true
		}
	}
	words := func(m module.Version) string { return strings.TrimSpace(m.Path + " " + m.Version) }
	var required, replacing []string
	for _, req := range mod.Require {
		line := words(req.Mod)
		if target := replacement(req.Mod, mod.Replace); target != req.Mod {
			line += " => " + words(target)
			replacing = append(replacing, line)
		}
		required = append(required, line)
	}
	for _, rep := range mod.Replace {
		replacing = append(replacing, words(rep.Old)+" => "+words(rep.New))
	}
	return packages, sameSet(explicit, required) && sameSet(replaced, replacing)
}

func sameSet(a, b []string) bool {
	slices.Sort(a)
	slices.Sort(b)
	return slices.Equal(slices.Compact(a), slices.Compact(b))
}
