// Builtinschemas writes the files that package internal/kube/builtin embeds, from the k8s.io modules.
// It keeps the schemas that are already there; delete a file to have it written again.
//
//	go -C e2e run ./tools/builtinschemas ../internal/kube/builtin/data
package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// releases are those of k8s.io/kubernetes whose OpenAPI documents are embedded.
var releases = []string{"1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3", "1.35.4", "1.36.3", "1.37.2", "1.38.0-rc.0"}

// lastWithPodSecurityPolicy is the last release whose Go types have all that 1.25 removed.
const lastWithPodSecurityPolicy = "1.24.17"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: builtinschemas DIR")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(out string) error {
	for _, release := range releases {
		file := filepath.Join(out, "1."+strings.Split(release, ".")[1]+".json.gz")
		if _, err := os.Stat(file); err == nil {
			continue
		}
		dir, err := download("k8s.io/kubernetes@v" + release)
		if err != nil {
			return err
		}
		data, err := abridge(filepath.Join(dir, "api", "openapi-spec", "swagger.json"))
		if err != nil {
			return err
		}
		if err := os.WriteFile(file, data, 0o666); err != nil {
			return err
		}
	}
	table, err := lifecycles(append([]string{lastWithPodSecurityPolicy}, releases...))
	if err != nil {
		return err
	}
	tagged, err := tags(releases)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(out, "lifecycle.tsv"), table, 0o666),
		os.WriteFile(filepath.Join(out, "tags.tsv"), tagged, 0o666))
}

func download(module string) (dir string, err error) {
	cmd := exec.Command("go", "mod", "download", "-json", module)
	// Outside a module, no go.sum changes.
	cmd.Dir = os.TempDir()
	// The go command downloads a module only with a toolchain that could build it.
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN=auto")
	output, err := cmd.Output()
	var m struct{ Dir string }
	if err := errors.Join(err, json.Unmarshal(output, &m)); err != nil {
		return "", fmt.Errorf("downloading %s: %w\n%s", module, err, output)
	}
	return m.Dir, nil
}

// A document holds the parts of an OpenAPI document that validation needs. Decoding into it drops the rest.
type document struct {
	Swagger     string              `json:"swagger"`
	Definitions map[string]*schema  `json:"definitions"`
	Paths       map[string]pathItem `json:"paths"`
}

type pathItem struct {
	Get  *operation `json:"get,omitempty"`
	Post *operation `json:"post,omitempty"`
}

type operation struct {
	GVK *gvk `json:"x-kubernetes-group-version-kind"`
}

type gvk struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

type schema struct {
	Ref                  string             `json:"$ref,omitempty"`
	Type                 string             `json:"type,omitempty"`
	Format               string             `json:"format,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	AdditionalProperties *schema            `json:"additionalProperties,omitempty"`
	GVK                  []gvk              `json:"x-kubernetes-group-version-kind,omitempty"`
}

// abridge returns a document gzipped, without descriptions, and with only the paths of collections.
func abridge(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var d document
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	collections := map[string]pathItem{}
	for path, item := range d.Paths {
		isCollection := !strings.Contains(path, "{name}") && !strings.Contains(path, "/watch/")
		if op := cmp.Or(item.Post, item.Get); isCollection && op != nil && op.GVK != nil {
			collections[path] = pathItem{Get: op}
		}
	}
	d.Paths = collections
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	err = errors.Join(json.NewEncoder(w).Encode(d), w.Close())
	return packed.Bytes(), err
}
