package schema

import "github.com/crdwright/crdwright/internal/api/knowntype"

// A node with HasBrief is written so that the API server's message is short. The server quotes a pattern that fails,
// but nothing that is under a "not":
//
//	pattern: BRIEF
//	not: {pattern: BRIEF, not: {pattern: EXACT}}
//
// That admits the same strings as "pattern: EXACT", which is how the node holds it, and how all analysis sees it.

// writtenPattern returns the "pattern" and the "not" that are written for a node.
func (n *Node) writtenPattern() (pattern string, not *Node) {
	if !n.HasBrief || n.Not != nil {
		return n.Pattern, n.Not
	}
	brief := knowntype.Brief(n.Pattern)
	if brief == "" {
		return n.Pattern, nil
	}
	return brief, &Node{Keywords: Keywords{Pattern: brief}, Not: &Node{Keywords: Keywords{Pattern: n.Pattern}}}
}

// JoinBrief gives a node that was just read its exact pattern back, if it was written with a brief one.
func (n *Node) JoinBrief() {
	if n.Pattern == "" || n.Not == nil || n.Not.Not == nil {
		return
	}
	joined := *n
	joined.Pattern, joined.HasBrief, joined.Not = n.Not.Not.Pattern, true, nil
	if brief, not := joined.writtenPattern(); not != nil && brief == n.Pattern && string(not.JSON()) == string(n.Not.JSON()) {
		*n = joined
	}
}
