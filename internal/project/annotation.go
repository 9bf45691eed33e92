package project

import (
	"cmp"
	"maps"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/project/config"
)

// Annotated returns copies of the kinds with api.VersionAnnotation, unless the arguments omit it.
func Annotated(kinds []*api.Kind, args config.CRD, toolVersion string) []*api.Kind {
	if config.Value(args.OmitToolVersion) {
		return kinds
	}
	copies := make([]*api.Kind, len(kinds))
	for i, k := range kinds {
		copies[i] = new(*k)
		copies[i].Annotations = map[string]string{}
		maps.Copy(copies[i].Annotations, k.Annotations)
		copies[i].Annotations[api.VersionAnnotation] = *cmp.Or(args.ToolVersion, &toolVersion)
	}
	return copies
}
