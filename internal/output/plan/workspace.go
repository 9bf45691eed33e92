package plan

import (
	"fmt"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// A Workspace reads each source once, however many generators and checks ask for it. It is safe for concurrent use.
type Workspace struct {
	Inputs *input.Resolver
	// Kubernetes is the oldest server to support, or zero.
	Kubernetes kube.Version
	// Version is crdwright's own.
	Version string

	sources sync.Map
}

// Config returns the configuration.
func (w *Workspace) Config() *config.File { return w.Inputs.Options.Config }

// Read is input.Resolver.Read.
func (w *Workspace) Read(names []string, content input.Content, diags *diag.List) input.Source {
	names = w.Inputs.OrDefault(names)
	// Packages are the same whatever else the names might have held.
	if !slices.ContainsFunc(names, func(name string) bool { return !w.Inputs.HoldsPackages(name, content) }) {
		content = input.Packages
	}
	once, _ := w.sources.LoadOrStore(fmt.Sprintf("%q %d", names, content), sync.OnceValues(func() (input.Source, []diag.Diagnostic) {
		var problems diag.List
		source := w.Inputs.Read(names, content, &problems)
		return source, problems.Sorted()
	}))
	source, problems := once.(func() (input.Source, []diag.Diagnostic))()
	diags.Add(problems...)
	return source
}
