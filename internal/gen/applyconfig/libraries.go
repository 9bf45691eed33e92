package applyconfig

import (
	"regexp"

	"github.com/crdwright/crdwright/internal/golang/model"
)

// mergeModule returns the path of structured-merge-diff in the major version that a package's own apimachinery uses,
// since generated code hands that its types. go.mod cannot tell, as it may require several major versions.
// The package runtime is in every build of an API, and so in a vendor directory before anything is generated.
func mergeModule(p *model.Package) string {
	if runtime, err := p.Import(runtimePath); err == nil {
		imported := regexp.MustCompile(`"(sigs\.k8s\.io/structured-merge-diff/v\d+)/`)
		for _, source := range runtime.Sources() {
			if match := imported.FindSubmatch(source.Text); match != nil {
				return string(match[1])
			}
		}
	}
	// This is the version of Kubernetes 1.34 to 1.37.
	return "sigs.k8s.io/structured-merge-diff/v6"
}
