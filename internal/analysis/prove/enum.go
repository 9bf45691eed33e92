package prove

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// byEnum answers a question about a value with an enum, by running the server's code on each member.
// That needs no model of a rule's functions, and no search through thousands of cases. It reports false for other questions.
func byEnum(q Question) (a Answer, ok bool) {
	// A number that is no integer passes for a member; see truncatesTo.
	isFinite := len(q.Old.Enum) > 0 && slices.Contains([]string{schema.String, schema.Integer, schema.Boolean}, q.Old.Type)
	if !isFinite || len(q.Path) > 0 || q.Constraint.IsTransition() || kube.MayStall(q.Old) {
		return a, false
	}
	members := q.Old.Enum
	if q.Constraint.Keyword == KeywordEnum {
		members = Missing(members, q.Constraint.Schema.Enum)
	}
	// The new constraint meets the old members.
	withMembers := *q.Constraint.Schema
	withMembers.Enum = members
	if kube.MayStall(&withMembers) {
		return a, false
	}
	old, err1 := kube.NewValueValidator(trusted(q.Old, q.TrustsFormat))
	updated, err2 := kube.NewValueValidator(q.Constraint.Isolate(q.New))
	if err1 != nil || err2 != nil {
		return a, false
	}
	for _, member := range members {
		value := kube.Unstructured(member)
		if member.Kind != jsonval.Null && !updated.Validate(value).Admitted() && old.Validate(value).Admitted() && Decodes(q.Decoder, q.Old, member) {
			return Answer{Candidate: &PartialValue{Scalar: &member, Size: -1}}, true
		}
	}
	return Answer{Proved: true}, true
}
