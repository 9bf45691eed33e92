package api

import "strings"

// A JSONSchema is one file of a catalogue. A catalogue has thousands, so each is read only when an object needs it.
type JSONSchema struct {
	Path string
	// Read returns the kind with its one version, and the keywords of the file that it cannot express.
	// If the file cannot be used, the kind's problems say why.
	Read func(GroupVersionKind) (k *Kind, unsupported []string)
}

// JSONSchemaPath returns the place of a kind in a catalogue: GROUP/kind_version.json.
func JSONSchemaPath(gvk GroupVersionKind) string {
	return gvk.Group + "/" + strings.ToLower(gvk.Kind) + "_" + gvk.Version + ".json"
}
