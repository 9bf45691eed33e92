package diff

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
)

// statusRatchetsSince is the first server that ratchets a write through the status subresource.
const statusRatchetsSince kube.Version = 33

// relabel returns the server's verdict on an update that only sets a label.
func relabel(v *kube.Validator, stored object) kube.Verdict {
	metadata, _ := stored["metadata"].(object)
	labels, _ := metadata["labels"].(object)
	labelled := example.With(stored, "metadata", example.With(metadata, "labels", example.With(labels, "a", "a")))
	return v.Update(toJSON(labelled), toJSON(stored))
}

// isRatcheted reports whether the new CRD lets an update pass over the refused value at the end of a trail, in a stored object.
// The object may also show other changes, whose refusals lie off the trail.
func (s *searcher) isRatcheted(stored object, r compare.Trail) bool {
	return !slices.ContainsFunc(relabel(s.new, stored).Problems, func(p kube.Problem) bool {
		n := min(len(p.Path), len(r.Path))
		return slices.EqualFunc(p.Path[:n], r.Path[:n], func(key string, step schema.Step) bool {
			return step.Kind != schema.KeyStep || step.Name == key
		})
	})
}

// ratchetPath returns the path of what an update must leave alone: the value, or a list around it whose items have no keys.
func ratchetPath(r compare.Trail) string {
	end := len(r.Path)
	for i, step := range slices.Backward(r.Path) {
		if (step.Kind == schema.ItemsStep || step.Kind == schema.IndexStep) && r.Above[i].New.ListType != "map" {
			end = i
		}
	}
	return cmp.Or(r.Path[:end].String(), ".")
}

// blocksStatus reports whether the named server refuses a write of the status for a value at a path that ratcheting otherwise spares.
// Such a write is held to the rules of the whole object, but to the other keywords only of the status.
func (c *comparison) blocksStatus(v *api.Version, path schema.Path, isRule bool) bool {
	return c.Kubernetes.Before(statusRatchetsSince) && v.HasStatus() && (isRule || len(path) > 0 && path[0] == schema.Key("status"))
}

// ratcheting returns the lines that say when a stored object that is now invalid can be updated. There are none without a path.
func ratcheting(path string, blocksStatus bool) (lines []string) {
	switch path {
	case "":
		return nil
	case ".":
		lines = append(lines, "ratcheting spares a stored object only while an update changes nothing but its metadata")
	default:
		lines = append(lines, "ratcheting spares a stored object while an update leaves "+path+" unchanged")
	}
	if blocksStatus {
		lines = append(lines, "but before Kubernetes "+statusRatchetsSince.String()+
			" the controller can no longer write the status of such an object, until the value is corrected")
	}
	return lines
}
