package applyconfig

import "github.com/crdwright/crdwright/internal/gen"

// usesSiblings reports whether a type of another package is used through the builder that the same run writes. controller-gen takes the plain type.
func usesSiblings(r gen.Request) bool { return !r.Compat }
