package kustomize

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/project/program"
)

// A Program is the command line that builds a kustomization.
type Program []string

// FindProgram returns kustomize, or else kubectl, from a list of folders such as PATH. It returns nil if there is neither.
func FindProgram(folders string) Program {
	for _, p := range []Program{{"kustomize", "build"}, {"kubectl", "kustomize"}} {
		if path := program.Find(folders, p[0]); path != "" {
			return Program{path, p[1]}
		}
	}
	return nil
}

// A Build is what a kustomization makes.
type Build struct {
	// Orphans are the patches that were left out, since what they change may be in a part that was left out.
	Orphans []diag.Range

	loader *Loader
	root   *Kustomization
	output []byte
}

// Build builds a kustomization that has no problems, without its omissions.
func (l *Loader) Build(k *Kustomization, p Program) (*Build, error) {
	scratch, err := output.NewScratch("kustomize")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	b, stage := &Build{loader: l, root: k}, withoutLinks(scratch.Dir)
	err = scratch.Fill(func(ctx context.Context) (err error) {
		if err := b.copyTo(stage); err != nil {
			return err
		}
		// Like Flux, this lets a kustomization name files outside its folder.
		b.output, err = program.Run(ctx, nil, p[0], p[1], "--load-restrictor=LoadRestrictionsNone", staged(stage, filepath.Dir(k.File)))
		return err
	})
	refusal, ok := errors.AsType[*program.Refusal](err)
	switch {
	case !ok:
		return b, err
	case k.overlay != nil && k.mayHoldSecret():
		return nil, errors.New("the message may quote a Secret; to see it, run flux build kustomization")
	case k.mayHoldSecret():
		return nil, fmt.Errorf("the message may quote a Secret; to see it, run %s %s %s", filepath.Base(p[0]), p[1], l.Rel(filepath.Dir(k.File)))
	}
	withoutStage := strings.NewReplacer(staged(stage, l.dir)+string(filepath.Separator), "", stage, "")
	return nil, errors.New(withoutStage.Replace(cause(refusal.Stderr)))
}

// mayHoldSecret reports whether any file of a build may have the values of a Secret.
func (k *Kustomization) mayHoldSecret() bool {
	if k.overlay != nil && k.overlay.mayHoldSecret() {
		return true
	}
	for part := range k.All() {
		for _, file := range append([]string{part.File}, part.Files...) {
			if text, _ := os.ReadFile(file); manifest.MayHoldSecret(text) {
				return true
			}
		}
	}
	return false
}

// cause returns the program's error on one line, without its warnings of deprecated fields.
func cause(stderr string) string {
	lines := slices.DeleteFunc(strings.Split(stderr, "\n"), func(line string) bool { return strings.HasPrefix(line, "# Warning") })
	text := strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
	return strings.TrimPrefix(strings.TrimPrefix(text, "error: "), "Error: ")
}

// staged returns the place of a file's copy.
func staged(stage, file string) string {
	return filepath.Join(stage, strings.TrimPrefix(file, filepath.VolumeName(file)))
}

func (b *Build) copyTo(stage string) error {
	root := b.root
	write := func(file string, data []byte) error {
		file = staged(stage, file)
		return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600))
	}
	for k := range root.All() {
		for _, file := range k.Files {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			if err := write(file, data); err != nil {
				return err
			}
		}
	}
	targets := b.loader.localTargets(root)
	// These come last, since a generator may also name one as a plain file.
	for k := range root.All() {
		local := jsonval.Obj(slices.Clone(k.local.Members)...)
		if targets != nil {
			b.Orphans = append(b.Orphans, targets.dropOrphans(k, &local)...)
		}
		if k == root {
			local.Set("buildMetadata", jsonval.Strs(append(local.Lookup("buildMetadata").Strings(), "originAnnotations")))
		}
		if local.Lookup("resources").Kind == jsonval.Null {
			// kustomize refuses a kustomization of which nothing is left.
			local.Set("resources", jsonval.List())
		}
		if err := write(k.File, []byte(local.String())); err != nil {
			return err
		}
	}
	return nil
}

// Documents returns the objects. Each still has the annotation that TakeOrigin removes.
func (b *Build) Documents(o manifest.Options) manifest.Stream {
	return manifest.Read("<built from "+b.loader.Rel(b.root.File)+">", bytes.NewReader(b.output), o)
}
