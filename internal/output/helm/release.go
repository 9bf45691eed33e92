package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

const (
	// MaxRelease is the most that a Secret holds.
	MaxRelease = 1 << 20
	// safeRelease leaves room for the error of the estimate, and for the values that a user adds.
	safeRelease = MaxRelease * 97 / 100
)

// A Release is the JSON that Helm stores for an installed chart. Its Secret holds that with gzip and then base64 applied.
type Release []byte

// storedRelease has the parts of Helm's record whose size depends on the chart, in Helm's order.
type storedRelease struct {
	Chart struct {
		Metadata  json.RawMessage `json:"metadata"`
		Templates []storedFile    `json:"templates"`
		Values    json.RawMessage `json:"values"`
		Files     []storedFile    `json:"files"`
	} `json:"chart"`
	Manifest string `json:"manifest"`
}

type storedFile struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// releaseOverhead is about what the rest of the record adds to the Secret: its name, its status and its times.
const releaseOverhead = 256

// NewRelease returns the release of a chart. The text of a template stands in for what it renders, as if all its conditions held.
func NewRelease(files Files) Release {
	isTemplate := regexp.MustCompile(`^(charts/[^/_.][^/]*/)*templates/`).MatchString
	var stored storedRelease
	var rendered strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data := files[name]
		switch {
		case name == "Chart.yaml":
			stored.Chart.Metadata = asJSON(name, data)
		case name == "values.yaml":
			stored.Chart.Values = asJSON(name, data)
		case strings.HasPrefix(name, "templates/"):
			stored.Chart.Templates = append(stored.Chart.Templates, storedFile{name, data})
		case !strings.HasPrefix(name, "charts/"):
			stored.Chart.Files = append(stored.Chart.Files, storedFile{name, data})
		}
		// A named template of ours is rendered in the place of its stub.
		text, isOurs := bytes.CutPrefix(data, []byte(banner))
		isPartial := strings.HasPrefix(path.Base(name), partialPrefix)
		if isTemplate(name) && (isOurs || !isPartial) && !bytes.Equal(data, stub(path.Base(name))) {
			rendered.WriteString("---\n# Source: " + name + "\n")
			rendered.Write(text)
		}
	}
	stored.Manifest = rendered.String()
	// Strings, bytes and valid JSON always marshal.
	release, _ := json.Marshal(stored)
	return release
}

// asJSON returns a file of YAML as Helm stores it, without its comments, or nil if it is malformed.
func asJSON(name string, data []byte) json.RawMessage {
	for doc, problem := range manifest.Read(name, bytes.NewReader(data), manifest.Options{Limits: manifest.ObjectLimits}) {
		if problem == nil && json.Valid([]byte(doc.Value.String())) {
			return json.RawMessage(doc.Value.String())
		}
	}
	return nil
}

// Size returns the bytes in the release's Secret.
func (r Release) Size() int { return r.size(gzip.BestCompression, math.MaxInt) }

// SizeIfSafe returns Size, and reports whether that is safely below the limit. If not, it gives up early.
func (r Release) SizeIfSafe() (int, bool) {
	size := r.size(gzip.BestCompression, safeRelease)
	return size, size <= safeRelease
}

// SurelyFits is a quick test that passes most charts. Helm's own level of compression is many times slower, and gives less.
func (r Release) SurelyFits() bool {
	return len(r) < safeRelease/2 || r.size(gzip.BestSpeed, safeRelease) <= safeRelease
}

// IsSafe reports whether a size is safely below the limit.
func IsSafe(size int) bool { return size <= safeRelease }

// size returns the size under a level of compression, or some size above most.
func (r Release) size(level, most int) int {
	counter := &secretCounter{most: most}
	// The level is valid, and the only error in writing is the counter's own.
	w, _ := gzip.NewWriterLevel(counter, level)
	_, _ = w.Write(r)
	_ = w.Close()
	return counter.size()
}

// A secretCounter measures compressed bytes as a Secret holds them, and fails once there are too many.
type secretCounter struct{ written, most int }

func (c *secretCounter) size() int { return base64.StdEncoding.EncodedLen(c.written) + releaseOverhead }

func (c *secretCounter) Write(p []byte) (int, error) {
	c.written += len(p)
	if c.size() > c.most {
		return 0, errors.New("the release is too large")
	}
	return len(p), nil
}
