package validate

// This file finds the folder that a source of Flux stands for. Nothing is fetched, so it goes by names, addresses and paths.

import (
	"context"
	"errors"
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
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/ignore"
	"github.com/crdwright/crdwright/internal/project/program"
)

// bootstrapSource is the name that flux bootstrap and the Flux operator give to the source of the repository itself.
const bootstrapSource = "flux-system"

// --exclude takes the name of a chart or a source after a prefix. Alone, it would also match the folder of the app that uses it.
const chartPrefix, sourcePrefix = "chart:", "source:"

// Folders holds the local folders of remote things, by name.
type Folders map[string]string

// Add adds a folder, whose path starts at dir.
func (fs *Folders) Add(dir, name, folder string) error {
	if name == "" || folder == "" || !locate.IsDir(locate.Abs(dir, folder)) {
		return errors.New("give a name, and the path of a directory that exists")
	}
	if *fs == nil {
		*fs = Folders{}
	}
	resolved, err := filepath.EvalSymlinks(locate.Abs(dir, folder))
	(*fs)[name] = resolved
	return err
}

// configureCopies puts the local copies that a configuration names into the inputs, and ties those to the validator.
func (v *Validator) configureCopies(file *config.File, in *Inputs, diags *diag.List) {
	in.validator = v
	add := func(to *Folders, folders map[string]config.Text) {
		for name, folder := range folders {
			if err := to.Add(file.Dir(), name, folder.Value); err != nil {
				diags.Add(diag.Errorf(folder.At, "config", "cannot read %q", folder.Value).WithHint("%v", err))
			}
		}
	}
	add(&in.Charts, file.Validate.Charts)
	add(&in.Repositories, file.Validate.Repositories)
}

// A repository is the local folder of a source.
type repository struct {
	root string
	// source is its object, or nil if that is not among the files.
	source *fluxObject
}

// locate returns the absolute path that a Flux object names in one of its sources. The arguments are the keys of both in its spec.
// If there is no such path, it returns "" and the parts that say why. There are none for what the user has left out.
func (t *Tree) locate(o *fluxObject, refKeys, pathKeys []string) (string, repository, []inputStep) {
	ref, below := o.spec(refKeys...), path.Clean("/" + o.spec(pathKeys...).Text)[1:]
	name := o.written(append(refKeys, "name")...)
	if ref.Lookup("name").Text == "" {
		// The schema refuses this.
		return "", repository{}, nil
	} else if variable.isIn(below) {
		return "", repository{}, t.unchecked(o, reasonVariable, "paths that hold a variable", "give it with --var NAME=VALUE", pathKeys...)
	}
	in := t.repositoryOf(o, ref, below)
	full := filepath.Join(in.root, below)
	_, err := os.Stat(full)
	isIncluded := err != nil && in.source != nil && len(in.source.spec("include").Items) > 0
	switch {
	case t.Exclude.matchAddress(sourcePrefix + name), in.root != "" && t.Exclude.matchFile(t.Dir, t.loader.Rel(full)):
		return "", in, nil
	case in.root != "" && !isIncluded:
		return full, in, nil
	case t.isLeftOut(in.source):
		return "", in, nil
	}
	return "", in, t.unchecked(o, reasonRemote, "what Flux takes from the "+ref.Lookup("kind").Text+" "+name+", which is never fetched",
		"name a copy with --repository "+name+"=DIR, or leave it out with --exclude "+sourcePrefix+name, refKeys...)
}

// isLeftOut reports whether the user has excluded the address of a source, which may be nil.
func (t *Tree) isLeftOut(source *fluxObject) bool {
	return source != nil && t.Exclude.matchAddress(source.spec("url").Text)
}

// repositoryOf returns the repository of a source from which an object takes a path. Its root is "" if it is not this one.
func (t *Tree) repositoryOf(o *fluxObject, ref jsonval.Value, below string) repository {
	kind, name := ref.Lookup("kind").Text, ref.Lookup("name").Text
	in := repository{t.Repositories[name], t.index.find(o, ref)}
	switch {
	case in.root != "":
	case kind == "ExternalArtifact":
		in.root = t.rootOfArtifact(o, name, below)
	case kind == "GitRepository" && name == bootstrapSource, t.isThisRepository(o, ref, in.source):
		in.root = t.rootOf(o)
	}
	return in
}

// isThisRepository compares the address of a source with those that this repository is known by.
// Without both, it looks whether the repository has a folder that is taken from the source.
func (t *Tree) isThisRepository(o *fluxObject, ref jsonval.Value, source *fluxObject) bool {
	root, kind := t.rootOf(o), ref.Lookup("kind").Text
	known := t.remotesOf(root)
	bootstrap := jsonval.Obj()
	bootstrap.Set("kind", jsonval.Str("GitRepository"))
	bootstrap.Set("name", jsonval.Str(bootstrapSource))
	bootstrap.Set("namespace", jsonval.Str(bootstrapSource))
	if own := t.index.find(o, bootstrap); own != nil {
		known = append(slices.Clip(known), plainAddress(own.spec("url").Text))
	}
	isComparable := source != nil && len(known) > 0
	if isComparable && slices.Contains(known, plainAddress(source.spec("url").Text)) {
		return true
	}
	if below := path.Clean("/" + o.spec("chart", "spec", "chart").Text); !isComparable && below != "/" && locate.IsDir(root+below) {
		return true
	}
	return slices.ContainsFunc(t.index.kustomizations, func(k *fluxObject) bool {
		folder := filepath.Join(root, k.spec("path").Text)
		if k.spec("sourceRef", "kind").Text != kind || !k.spec("sourceRef", "name").Equal(ref.Lookup("name")) || folder == root {
			return false
		}
		// A fork has another address, and an OCI artifact has none of git's. Either still deploys the very file that names it.
		return locate.IsDir(folder) && (!isComparable || locate.IsWithin(k.holder, folder))
	})
}

// remotesOf returns the addresses of a git repository's remotes.
func (t *Tree) remotesOf(root string) []string {
	if _, ok := t.remotes[root]; !ok && locate.RepositoryRoot(root) == root {
		// git fails if there is none.
		out, _ := program.Run(context.Background(), nil, "git", "-C", root, "config", "--get-regexp", `^remote\..*\.url$`)
		t.remotes[root] = nil
		for line := range strings.Lines(string(out)) {
			_, address, _ := strings.Cut(strings.TrimSpace(line), " ")
			t.remotes[root] = append(t.remotes[root], plainAddress(address))
		}
	}
	return t.remotes[root]
}

// plainAddress returns the host and the path of a git repository, which are the same over HTTPS and SSH.
func plainAddress(address string) string {
	address = regexp.MustCompile(`^(\w+://)?([^/@]*@)?([^/:]*)(:\d+/|:|/)`).ReplaceAllString(strings.ToLower(address), "$3/")
	return strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git")
}

// rootOf returns the root of the repository that holds an object's file. Outside a git work tree, that is the folder above
// the file in which most of the paths of the Kustomizations exist, or else the working folder.
func (t *Tree) rootOf(o *fluxObject) string {
	start := o.cluster()
	if t.roots[start] != "" {
		return t.roots[start]
	}
	root := locate.RepositoryRoot(start)
	if root == "" {
		root = t.guessRoot(start, o)
	}
	t.roots[start] = root
	return root
}

func (t *Tree) guessRoot(start string, o *fluxObject) string {
	paths := []string{o.spec("chart", "spec", "chart").Text}
	for _, k := range t.index.kustomizations {
		paths = append(paths, k.spec("path").Text)
	}
	for _, generator := range t.index.generators {
		for _, artifact := range generator.spec("artifacts").Items {
			for _, op := range artifact.Lookup("copy").Items {
				_, from, _ := strings.Cut(op.Lookup("from").Text, "/")
				paths = append(paths, strings.TrimSuffix(from, "**"))
			}
		}
	}
	working := t.absFolder(".")
	root, most := start, 0
	for _, named := range append([]string{"."}, t.Paths...) {
		if folder := t.absFolder(named); locate.IsWithin(start, folder) {
			root = folder
		}
	}
	for folder := range locate.Ancestors(start, "") {
		count := 0
		for _, below := range paths {
			if full := filepath.Join(folder, below); full != folder && locate.IsDir(full) {
				count++
			}
		}
		if folder != filepath.Dir(folder) && (count > most || count == most && count > 0 && locate.IsWithin(folder, working)) {
			root, most = folder, count
		}
	}
	return root
}

// rootOfArtifact returns the folder that has the layout of what an ArtifactGenerator makes, or "" if no one folder has.
func (t *Tree) rootOfArtifact(o *fluxObject, name, below string) string {
	var generator *fluxObject
	var copies []jsonval.Value
	for _, g := range t.index.generators {
		for _, artifact := range g.spec("artifacts").Items {
			isNearer := generator == nil || sharedPrefix(g.cluster(), o.cluster()) > sharedPrefix(generator.cluster(), o.cluster())
			if artifact.Lookup("name").Text == name && isNearer {
				generator, copies = g, artifact.Lookup("copy").Items
			}
		}
	}
	root, isCopied := "", false
	for _, op := range copies {
		alias, from, _ := strings.Cut(strings.TrimPrefix(op.Lookup("from").Text, "@"), "/")
		from, isWhole := strings.CutSuffix("/"+from, "/**")
		to := strings.TrimSuffix(strings.TrimPrefix(op.Lookup("to").Text, "@artifact"), "/")
		above, keepsLayout := strings.CutSuffix(from, to)
		sources := generator.spec("sources").Items
		i := slices.IndexFunc(sources, func(s jsonval.Value) bool { return s.Lookup("alias").Text == alias })
		if i < 0 || !isWhole || !keepsLayout || len(op.Members) > 2 || sources[i].Lookup("kind").Text == "ExternalArtifact" {
			return ""
		}
		source := t.repositoryOf(generator, sources[i], "").root
		if source == "" || root != "" && root != filepath.Join(source, above) {
			return ""
		}
		root, isCopied = filepath.Join(source, above), isCopied || strings.HasPrefix("/"+below+"/", to+"/")
	}
	if !isCopied {
		return ""
	}
	return root
}

// ignores reports whether Flux leaves a file out of the source, by its field ignore or by a .sourceignore above the file.
func (in repository) ignores(file string) bool {
	if !locate.IsWithin(file, in.root) {
		return false
	}
	for folder := range locate.Ancestors(filepath.Dir(file), in.root) {
		text, _ := manifest.ObjectLimits.ReadFile(filepath.Join(folder, ".sourceignore"))
		rules := ignore.Parse(string(text))
		if folder == in.root && in.source != nil {
			rules = append(rules, ignore.Parse(in.source.spec("ignore").Text)...)
		}
		rel, _ := filepath.Rel(folder, file)
		if rules.Match(filepath.ToSlash(rel), false) {
			return true
		}
	}
	return false
}

// absFolder returns the absolute path of a folder, without links.
func (t *Tree) absFolder(folder string) string {
	return filepath.Dir(t.loader.Abs(filepath.Join(folder, "file")))
}
