package cli

import (
	"github.com/crdwright/crdwright/internal/config"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/load"
)

// loadConfig reads the named configuration, or else that of the working folder's module.
func (e Env) loadConfig(path string, diags *diag.List) *config.File {
	if path == "" {
		return config.Load(config.Find(e.Dir), diags)
	}
	return config.Load(gen.Request{Dir: e.Dir}.Path(path), diags)
}

// request loads packages. It is how every command gets its model.
func (e Env) request(packages load.Config, file *config.File, diags *diag.List) gen.Request {
	packages.Dir = e.Dir
	return gen.Request{Roots: load.Roots(packages, diags), Config: file, Dir: e.Dir, Version: version(), Diags: diags}
}
