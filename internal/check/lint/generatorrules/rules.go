// Package generatorrules makes a lint rule of each thing that a generator reports.
// The rules run the generators' own code, so the two cannot disagree.
package generatorrules

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
)

// A source is where the diagnostics of a rule come from.
type source uint8

const (
	// fromKinds is a run of the generators.
	fromKinds source = iota
	// fromTypes adds the API types that no kind uses.
	fromTypes
	// fromServer adds the API server's validation, which costs more than all else together.
	fromServer
)

var table = []struct {
	name            string
	from            source
	summary, reason string
}{
	{"badtype", fromKinds, "Every type that a kind uses can be resolved.",
		"A type that is not found, is declared twice or is declared in terms of itself has no schema."},
	{"bounds", fromTypes, "Some value lies within the bounds.",
		"If a minimum is above its maximum, or beyond the Go type's range, every object that has the field is refused. " +
			"A bound that overflows in the API server does the same."},
	{"celbytes", fromKinds, "No CEL rule reads a field of the format `byte`.",
		"CEL decodes such a field as URL-safe base64, and Go writes standard base64. The rule fails on every value that holds `+` or `/`."},
	{"celcost", fromServer, "CEL rules stay within the API server's cost budget.",
		"The server estimates a rule's cost from the largest input that the schema admits, and refuses the whole CRD if that is " +
			"too high. The finding names the lists and strings that need a bound."},
	{"crdsize", fromKinds, "Each CRD is small enough to apply.",
		"Client-side `kubectl apply` copies the CRD into an annotation of at most 262,144 bytes. Server-side apply has no such limit."},
	{"crdstorage", fromKinds, "Each CRD is small enough to be stored.",
		"etcd by default takes no value above 1.5 MiB, so a larger CRD cannot be installed in any way."},
	{"customcodec", fromKinds, "A type with its own marshaler states its schema.",
		"Its Go declaration does not tell what JSON it writes and reads, so the schema may admit values that it cannot decode."},
	{"float", fromKinds, "Floats in a kind are accepted on purpose.",
		"A float may not survive a round trip through another language. The generator wants `+crdwright:allowFloat` or " +
			"`crd:allowDangerousTypes=true`; put the latter under `crd` in `crdwright.yaml`, where the linter sees it."},
	{"ignoredmarker", fromKinds, "A marker that looks as if it reached the CRD does.",
		"A later marker of the same name, an `Enum` on the field's type, or a tag that only validation-gen reads leaves the API " +
			"server without a constraint that the source seems to state."},
	{"jsontag", fromKinds, "A json tag does what it seems to.",
		"encoding/json ignores unexported fields and names with odd characters, inlines only embedded structs, and drops fields " +
			"whose keys clash. The convention on the spelling of tags is `jsontags`."},
	{"kind", fromKinds, "Each kind has a name of its own, a served version and one storage version.",
		"Without them there is no CRD to install."},
	{"malformedmarker", fromTypes, "The arguments of a marker can be read.",
		"The generators stop at a marker with a missing, unknown or mistyped argument."},
	{"mapkeys", fromKinds, "The keys of a map are limited to those that Go decodes.",
		"A schema admits any key. One that the key type cannot parse makes the stored object unreadable for the controller."},
	{"markervalue", fromTypes, "The value of a marker suits its field or type.",
		"A number among the `Enum` values of a string never matches, `listMapKey` needs `listType=map`, and a `Type` that Go does " +
			"not write admits only objects that Go cannot read."},
	{"rbac", fromKinds, "Each rbac marker grants what it seems to.",
		"A rule that the API server refuses, or that matches no request, shows only when the controller is denied."},
	{"recursion", fromKinds, "No type of a kind is recursive.",
		"A CRD's schema cannot refer to itself, so it ends where the type recurs, and checks nothing below."},
	{"serverrefusal", fromServer, "The API server accepts each CRD.",
		"The server's own validation runs on the CRDs, so that a broken CEL rule, pattern, default, list key or name is found at " +
			"its line in Go, and not when the CRD is installed."},
	{"toolarge", fromKinds, "A schema has a size that can be written.",
		"A CRD spells out each use of a type, so deep nesting or generics can multiply it beyond any limit."},
	{"undecodable", fromKinds, "Go decodes every value that a field's schema admits.",
		"`Schemaless`, `PreserveUnknownFields` and `nullable` can admit more than the Go type reads, and some embedded pointers cannot " +
			"be filled. One such stored object fails every typed list and watch of its kind."},
	{"unknownmarker", fromTypes, "Markers are spelt correctly.",
		"A misspelt marker is an ordinary comment, and the constraint or permission that it states is missing. The markers of other tools are left alone."},
	{"unsupportedtype", fromKinds, "encoding/json can write and read every field of a kind.",
		"Functions, channels, complex numbers, interfaces with methods and most map keys have no JSON form."},
	{"versions", fromKinds, "The versions of a kind agree, unless a webhook converts between them.",
		"Without a conversion the API server changes only `apiVersion`. It drops each field that the storage version lacks, and serves " +
			"what one version has admitted to the clients of all others."},
	{"webhook", fromKinds, "Each webhook marker gives a webhook that works.",
		"A webhook with a wrong argument is refused when it is installed, or is never called."},
}

// Rules returns the rules. The diagnostics named markerscope are left to the rule of that name.
func Rules() []*rule.Rule {
	var rules []*rule.Rule
	names := []string{"markerscope"}
	for _, entry := range table {
		names = append(names, entry.name)
		rules = append(rules, &rule.Rule{
			Name: entry.name, Summary: entry.summary, Reason: entry.reason, Default: true,
			// Whether to have floats is a policy.
			Bug: entry.name != api.NameFloat,
			Check: rule.Plain(func(p *rule.Pass) {
				report(p, Diagnostics(p.Input, entry.name))
				switch entry.from {
				case fromServer:
					report(p, named(rule.Shared(p.Input, askServer), entry.name))
				case fromTypes:
					report(p, named(rule.Shared(p.Input, checkTypes), entry.name))
				}
			}),
		})
	}
	return append(rules, &rule.Rule{
		Name: "generator", Default: true, Bug: true, Summary: "The generators have nothing else to report.",
		Reason: "It holds the problems that have no rule of their own, such as one with the configuration, so that a clean lint means a clean `--strict` run.",
		Check: rule.Plain(func(p *rule.Pass) {
			for _, d := range rule.Shared(p.Input, runDry) {
				if !slices.Contains(names, d.Name) {
					p.Report(About(d, p.Subject(d.Range)))
				}
			}
		}),
	})
}
