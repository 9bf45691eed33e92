package input

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

func crdOf(kind string) string {
	return fmt.Sprintf(`---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %ss.example.com},
 spec: {group: example.com, scope: Cluster, names: {kind: %s, plural: %[1]ss}, versions: [{name: v1, served: true, storage: true}]}}`,
		strings.ToLower(kind), kind)
}

// commit makes a repository of a folder, and commits all that it holds.
func commit(t *testing.T, dir string) {
	t.Helper()
	for _, args := range []string{"init --quiet", "add --all", "-c user.name=a -c user.email=a@example.com commit --quiet --message first"} {
		cmd := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
}

// A kind that the checkout of a commit left out would seem to be new, and a change to it would pass.
func TestACommitIsReadWholeOrNotAtAll(t *testing.T) {
	for name, c := range map[string]struct {
		link, target string
		// submodule is a folder with a repository of its own, which is removed after the commit if isLost is set.
		submodule string
		isLost    bool
		want      string
	}{
		"a link to a directory":         {link: "crds/more", target: "../common", want: "Lamp Fan"},
		"a link to a file":              {link: "crds/more.yaml", target: "../common/fan.yaml", want: "Lamp Fan"},
		"a link to another kind":        {link: "crds/README", target: "../README", want: "Lamp"},
		"a link out of the repository":  {link: "crds/more", target: "../..", want: "crds/more is a link to ../.., which the commit does not hold"},
		"a link to what is not there":   {link: "crds/more", target: "../made", want: "crds/more is a link to ../made, which the commit does not hold"},
		"such a link elsewhere":         {link: "common/more", target: "../made", want: "Lamp"},
		"a submodule":                   {submodule: "crds/more", want: "Lamp Kiln"},
		"a link to a submodule":         {link: "crds/more", target: "../other", submodule: "other", want: "Lamp Kiln"},
		"a submodule that is not there": {submodule: "crds/more", isLost: true, want: "crds/more is a submodule whose commit"},
		"such a submodule elsewhere":    {submodule: "other", isLost: true, want: "Lamp"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			testmod.Write(t, dir, map[string]string{"crds/lamp.yaml": crdOf("Lamp"), "common/fan.yaml": crdOf("Fan"), "README": "a"})
			if c.link != "" {
				if err := os.Symlink(c.target, filepath.Join(dir, c.link)); err != nil {
					t.Fatal(err)
				}
			}
			if c.submodule != "" {
				testmod.Write(t, dir, map[string]string{c.submodule + "/kiln.yaml": crdOf("Kiln")})
				commit(t, filepath.Join(dir, c.submodule))
			}
			commit(t, dir)
			if c.isLost {
				if err := os.RemoveAll(filepath.Join(dir, c.submodule)); err != nil {
					t.Fatal(err)
				}
			}
			r := &Resolver{Options: project.Options{Dir: dir, Config: &config.File{}}}
			defer r.Close()
			var diags diag.List
			var kinds []string
			for _, release := range r.Releases([]string{"git:HEAD"}, []string{"crds"}, &diags) {
				for _, k := range release.API.Kinds {
					kinds = append(kinds, k.Names.Kind)
				}
			}
			problems := diags.Sorted()
			if got := strings.Join(kinds, " "); got != c.want && (len(problems) != 1 || !strings.Contains(problems[0].Message, "git:HEAD: "+c.want)) {
				t.Errorf("got %q and %v, want %q", got, problems, c.want)
			}
		})
	}
}
