package helm

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ChartOf returns the directory of the nearest chart that holds an absolute directory, or "".
func ChartOf(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isChart(dir) {
			return dir
		}
	}
	return ""
}

// TopChart returns the chart that is installed: the outermost of which a chart is a subchart, or else that chart.
func TopChart(chart string) string {
	if parent := filepath.Dir(filepath.Dir(chart)); filepath.Base(filepath.Dir(chart)) == "charts" && isChart(parent) {
		return TopChart(parent)
	}
	return chart
}

func isChart(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "Chart.yaml"))
	return err == nil
}

// Files are those of a chart and its subcharts, by their slash-separated paths within it.
type Files map[string][]byte

// maxChartBytes is the most that Helm unpacks of a chart. No more is read.
const maxChartBytes = 100 << 20

// ReadFiles returns the files that Helm would load from a chart's directory. One that cannot be read is left for Helm to report.
func ReadFiles(chart string) Files {
	rules, _ := os.ReadFile(filepath.Join(chart, ".helmignore"))
	files, ignored, room := Files{}, parseIgnore(string(rules)), int64(maxChartBytes)
	// Helm follows links, so parents holds the directories that a link must not lead back to.
	var visit func(name string, parents []fs.FileInfo)
	visit = func(name string, parents []fs.FileInfo) {
		file := filepath.Join(chart, name)
		switch info, err := os.Stat(file); {
		case err != nil || name != "." && ignored.matches(name, info.IsDir()):
		case info.IsDir() && !slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }):
			entries, _ := os.ReadDir(file)
			for _, e := range entries {
				visit(path.Join(name, e.Name()), append(parents, info))
			}
		case info.Mode().IsRegular() && info.Size() <= room:
			files[name], _ = os.ReadFile(file)
			room -= info.Size()
		}
	}
	visit(".", nil)
	return files
}

// ignoreRules are the patterns of a .helmignore.
type ignoreRules []string

func parseIgnore(text string) ignoreRules {
	rules := ignoreRules{"templates/.?*"}
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rules = append(rules, line)
		}
	}
	return rules
}

// matches reports whether Helm leaves out a file or a directory. Unlike in Git, a pattern after "!" leaves out all that it does not match.
func (rules ignoreRules) matches(name string, isDir bool) bool {
	return slices.ContainsFunc(rules, func(rule string) bool {
		pattern, negated := strings.CutPrefix(rule, "!")
		pattern, onlyDirs := strings.CutSuffix(pattern, "/")
		subject := name
		if !strings.Contains(pattern, "/") {
			subject = path.Base(name)
		}
		matched, _ := path.Match(strings.TrimPrefix(pattern, "/"), subject)
		return (matched && (isDir || !onlyDirs)) != negated
	})
}
