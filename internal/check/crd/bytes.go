package crd

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

func isBytes(n *schema.Node) bool { return n.Type == schema.String && n.Format == "byte" }

// checkBytes warns about the rules that read a string of the format byte. The server validates that as standard base64,
// but CEL decodes it as URL-safe base64, and fails on "+" and "/".
func (c *nodeChecker) checkBytes(l location) (ds []diag.Diagnostic) {
	for _, rule := range l.node.Rules {
		if !rule.At.IsValid() || !c.holdsBytes(l.node) {
			continue
		}
		fields := celrule.MentionsOf(rule.Rule).Fields
		read, found := c.findBytes(l, func(name string) bool { return slices.Contains(fields, name) })
		// The size of a list or a map does not decode its elements.
		found = found && (isBytes(l.node) || len(fields) > 0 || celrule.ReadsElements(rule.Rule))
		for _, keys := range celrule.Parse(rule.Rule).Compared() {
			whole := l
			for _, key := range keys {
				if child := whole.node.Property(key); child != nil {
					whole = whole.down(schema.Key(key), child)
				}
			}
			if !found {
				read, found = c.findBytes(whole, func(string) bool { return true })
			}
		}
		if found {
			ds = append(ds, diag.Warnf(rule.At, "celbytes", "the rule fails whenever %s holds + or /: CEL reads the format byte as URL-safe base64, which Go does not write", read.name()).
				WithHint("have CEL read the text, which a pattern then keeps valid: put +%s=\"\" on %s, or on its type if that has a name", marker.Format.Name, read.name()))
		}
	}
	return ds
}

func (c *nodeChecker) holdsBytes(n *schema.Node) bool {
	holds, known := c.bytes[n]
	if !known {
		holds = isBytes(n)
		for _, child := range n.Children() {
			holds = holds || c.holdsBytes(child)
		}
		c.bytes[n] = holds
	}
	return holds
}

// findBytes returns a string of the format byte at or below l, by way of the properties that enters allows.
func (c *nodeChecker) findBytes(l location, enters func(property string) bool) (location, bool) {
	if isBytes(l.node) {
		return l, true
	}
	for step, child := range l.node.Children() {
		if c.holdsBytes(child) && (step.Kind != schema.KeyStep || enters(step.Name)) {
			if found, ok := c.findBytes(l.down(step, child), enters); ok {
				return found, true
			}
		}
	}
	return l, false
}
