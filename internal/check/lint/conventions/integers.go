package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func integers() *rule.Rule {
	return &rule.Rule{
		Name: "integers", Default: true,
		Summary: "Integers are `int32` or `int64`.",
		Reason:  "OpenAPI has formats for just these two. The size of `int` depends on the machine, and many languages have no unsigned types.",
		Check: rule.Plain(func(p *rule.Pass) {
			reportParts(p, isBasic("int", "int8", "int16"), "use int32 or int64")
			reportParts(p, isBasic("uint", "uint8", "uint16", "uint32", "uint64", "uintptr"), "use int32 or int64, with +"+marker.Minimum.Name+"=0")
		}),
	}
}
