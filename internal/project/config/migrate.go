package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// migrate takes out of a document the keys that the format no longer has, and returns what is left.
// To move their values to crd and kubernetes would change what other commands write, so each stays with its own command.
func (f *File) migrate(doc Node, diags *diag.List) Node {
	var option Text
	doc.take("lint", "crd").Decode(&option, diags)
	args, err := ParseCRD(cmp.Or(option.Value, CRDOption.Name))
	if err != nil {
		diags.Add(diag.Errorf(option.At, nameConfig, "%v", err).WithHint("move the arguments to the section crd"))
	}
	f.LintCRD = args
	doc.take("docs", "kubernetesVersion").Decode(&f.Docs.LinkedRelease, diags)
	// No type has a short name any more.
	doc.take("rust", "shortNames")
	return doc
}

// take removes a key from a section, and returns its value. Both match in any case.
func (n Node) take(section, key string) (value Node) {
	for _, s := range n.Entries() {
		entries := s.Value.Entries()
		i := slices.IndexFunc(entries, func(e Entry) bool { return strings.EqualFold(e.Key.Text(), key) })
		if i < 0 || !strings.EqualFold(s.Key.Text(), section) {
			continue
		}
		value, s.Value.resolved().Content = entries[i].Value, nil
		for _, e := range slices.Delete(entries, i, i+1) {
			s.Value.resolved().Content = append(s.Value.resolved().Content, e.Key.node, e.Value.node)
		}
	}
	return value
}
