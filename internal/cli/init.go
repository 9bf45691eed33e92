package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/adopt"
	"github.com/crdwright/crdwright/internal/project/config"
)

type initRun struct {
	Env
	force, extend bool
}

func initCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "init [FLAGS]",
		Short: "write a crdwright.yaml that reproduces the project's generated files",
		Long: `Finds the generated files in the current module, and writes a crdwright.yaml with which "crdwright generate" reproduces
them. It runs none of the project's code, changes no other file, and says what it could not reproduce. In a module without
generated files it writes a default.
Exits with 2 if it could not run.`,
	}
	r := &initRun{Env: env}
	cmd.Flags().BoolVar(&r.extend, "extend", false, "add to an existing crdwright.yaml that has no section generate")
	cmd.Flags().BoolVar(&r.force, "force", false, "replace an existing crdwright.yaml")
	cmd.MarkFlagsMutuallyExclusive("extend", "force")
	return command{cmd, nil, func(args []string) (int, error) {
		if len(args) > 0 {
			return 0, errors.New("init takes no arguments; run it in the project's module")
		}
		var problems diag.List
		r.run(&problems)
		return exitCode(r.print(diag.Errors(problems.Sorted())...), false), nil
	}}
}

func (r *initRun) run(problems *diag.List) {
	root := locate.ModuleRoot(r.Dir)
	if root == "" {
		problems.Add(diag.Errorf(diag.Range{}, "load", "the working directory is in no Go module").WithHint(`change to the directory of go.mod, or run "go mod init"`))
		return
	}
	path := filepath.Join(root, config.Name)
	options, name := adopt.Options{Root: root, Version: version()}, r.printer(nil).Path(path)
	switch existing, err := manifest.ObjectLimits.ReadFile(path); {
	case r.force || errors.Is(err, fs.ErrNotExist):
	case err != nil:
		problems.Add(diag.Errorf(diag.Range{}, "config", "%v", err))
	case len(config.Load(path, problems).Generate) > 0:
		problems.Add(diag.Errorf(diag.Range{}, "config", "%s has a section generate already", name).WithHint("--force replaces the whole file"))
	case !r.extend:
		problems.Add(diag.Errorf(diag.Range{}, "config", "%s exists", name).WithHint("--extend adds to it, and --force replaces it"))
	default:
		options.Existing = append([]byte{}, existing...)
	}
	if problems.HasErrors() {
		return
	}
	proposal := adopt.Propose(options, problems)
	if proposal == nil {
		return
	}
	if err := output.Write([]output.File{{Path: path, Data: proposal.YAML()}}); err != nil {
		problems.Add(diag.Errorf(diag.Range{}, "write", "%v", err))
		return
	}
	for _, line := range append([]string{"wrote " + name, ""}, proposal.Summary()...) {
		fmt.Fprintln(r.Stdout, diag.Printable(line))
	}
}
