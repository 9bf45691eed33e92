// Crdwright turns Go API types with kubebuilder markers into what a Kubernetes API needs.
package main

import (
	"os"

	"github.com/crdwright/crdwright/internal/cli"
	_ "github.com/crdwright/crdwright/internal/gctune"
)

func main() { os.Exit(cli.Main()) }
