// Package conventions holds the rules for the Kubernetes API conventions, under kube-api-linter's names.
package conventions

import "github.com/crdwright/crdwright/internal/check/lint/rule"

// Rules returns the rules, sorted by name.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		arrayOfStruct(),
		commentStart(),
		conditions(),
		conflictingMarkers(),
		defaultOrRequired(),
		defaults(),
		dependentTags(),
		duplicateMarkers(),
		forbiddenMarkers(),
		integers(),
		jsonTags(),
		maxLength(),
		minLength(),
		namingConventions(),
		noBools(),
		noDurations(),
		noFloats(),
		noMaps(),
		nonPointerStructs(),
		noNullable(),
		noPhase(),
		noReferences(),
		noTimestamp(),
		optionalFields(),
		optionalOrRequired(),
		preferredMarkers(),
		requiredFields(),
		ssaTags(),
		statusOptional(),
		statusSubresource(),
		uniqueMarkers(),
	}
}

// Additions returns the rules that kube-api-linter does not have, sorted by name.
func Additions() []*rule.Rule {
	return []*rule.Rule{enums(), numericBounds(), unions()}
}
