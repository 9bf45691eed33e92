package diag

import "slices"

// A Name describes the findings that have one tag, whichever command reports them.
// The rules that only the linter has keep their description beside their code.
type Name struct {
	Name string
	// Summary is one sentence. Reason says what goes wrong or what to do, in plain Markdown, and may be "".
	Summary, Reason string
}

// A Names is the table of the findings of one origin.
type Names []Name

// List returns the tags.
func (names Names) List() (tags []string) {
	for _, n := range names {
		tags = append(tags, n.Name)
	}
	return tags
}

// Acceptable returns the findings that an accept entry may name.
func Acceptable() Names {
	return slices.Concat(InSource, Generating, Validating, Verifying, Changes, Settings)
}

// Describe returns the entry of a tag.
func Describe(tag string) (Name, bool) {
	all := append(Acceptable(), Failures...)
	if i := slices.IndexFunc(all, func(n Name) bool { return n.Name == tag }); i >= 0 {
		return all[i], true
	}
	return Name{Name: tag}, false
}

// InSource holds the faults of Go types and markers. The generators report them, and each is also a rule of the linter.
var InSource = Names{
	{"badtype", "Every type that a kind uses can be resolved.",
		"A type that is not found, is declared twice or is declared in terms of itself has no schema."},
	{"bounds", "Some value lies within the bounds.",
		"If a minimum is above its maximum, or beyond the Go type's range, every object that has the field is rejected. " +
			"A bound that overflows in the API server does the same."},
	{"celbytes", "No CEL rule reads a field of the format `byte`.",
		"CEL decodes such a field as URL-safe base64, and Go writes standard base64. The rule fails on every value that holds `+` or `/`."},
	{"celcost", "CEL rules stay within the API server's cost budget.",
		"The server estimates a rule's cost from the largest input that the schema admits, and rejects the whole CRD if that is " +
			"too high. The finding names the lists and strings that need a bound."},
	{"celoptional", "No CEL rule fails on an object that leaves out an optional field.",
		"To read a field that is absent is an error in CEL, and the API server then rejects the object with \"no such key\". " +
			"The finding shows such an object."},
	{"celremovable", "A field under `self == oldSelf` cannot be removed and set again.",
		"The API server runs such a rule only if the field is there both before and after an update. " +
			"`+k8s:immutable` also rejects its removal."},
	{"crdsize", "Each CRD is small enough to apply.",
		"Client-side `kubectl apply` copies the CRD into an annotation of at most 262,144 bytes. Server-side apply has no such limit."},
	{"crdstorage", "Each CRD is small enough to be stored.",
		"etcd by default takes no value above 1.5 MiB, so a larger CRD cannot be installed in any way."},
	{"customcodec", "A type with its own marshaler states its schema.",
		"Its Go declaration does not tell what JSON it writes and reads, so the schema may admit values that it cannot decode."},
	{"float", "Floats in a kind are accepted on purpose.",
		"A float may not survive a round trip through another language. The generator wants `+crdwright:allowFloat` or " +
			"`crd:allowDangerousTypes=true`; put the latter under `crd` in `crdwright.yaml`, where the linter sees it."},
	{"ignoredmarker", "A marker that looks as if it reached the CRD does.",
		"A later marker of the same name, an `Enum` on the field's type, or a tag that only validation-gen reads leaves the API " +
			"server without a constraint that the source seems to state."},
	{"jsontag", "A json tag does what it seems to.",
		"encoding/json ignores unexported fields and names with odd characters, inlines only embedded structs, and drops fields " +
			"whose keys clash. The convention on the spelling of tags is `jsontags`."},
	{"kind", "Each kind has a name of its own, a served version and one storage version.",
		"Without them there is no CRD to install. In `validate`, an object's `apiVersion` and `kind` must name a version that is served."},
	{"malformedmarker", "The arguments of a marker can be read.",
		"The generators stop at a marker with a missing, unknown or mistyped argument."},
	{"mapkeys", "The keys of a map are limited to those that Go decodes.",
		"A schema admits any key. One that the key type cannot parse makes the stored object unreadable for the controller."},
	{"markervalue", "The value of a marker suits its field or type.",
		"A number among the `Enum` values of a string never matches, `listMapKey` needs `listType=map`, and a `Type` that Go does " +
			"not write admits only objects that Go cannot read."},
	{"rbac", "Each rbac marker grants what it seems to.",
		"A rule that the API server rejects, or that matches no request, shows only when the controller is denied."},
	{"recursion", "No type of a kind is recursive.",
		"A CRD's schema cannot refer to itself, so it ends where the type recurs, and checks nothing below."},
	{"serverrefusal", "The API server accepts each CRD.",
		"The server's own validation runs on the CRDs, so that a broken CEL rule, pattern, default, list key or name is found at " +
			"its line in Go, and not when the CRD is installed."},
	{"toolarge", "A schema has a size that can be written.",
		"A CRD spells out each use of a type, so deep nesting or generics can multiply it beyond any limit."},
	{"undecodable", "Go decodes every value that a field's schema admits.",
		"`Schemaless`, `PreserveUnknownFields` and `nullable` can admit more than the Go type reads, and some embedded pointers cannot " +
			"be filled. One such stored object fails every typed list and watch of its kind."},
	{"unknownmarker", "Markers are spelt correctly.",
		"A misspelt marker is an ordinary comment, and the constraint or permission that it states is missing. The markers of other tools are left alone."},
	{"unsupportedtype", "encoding/json can write and read every field of a kind.",
		"Functions, channels, complex numbers, interfaces with methods and most map keys have no JSON form."},
	{"versions", "The versions of a kind agree, unless a webhook converts between them.",
		"Without a conversion the API server changes only `apiVersion`. It drops each field that the storage version lacks, and serves " +
			"what one version has admitted to the clients of all others."},
	{"webhook", "Each webhook marker gives a webhook that works.",
		"A webhook with a wrong argument is rejected when it is installed, or is never called."},
}

// Generating holds the other findings of the commands that write files.
var Generating = Names{
	{"applyconfig", "A type cannot have its apply configuration, or no package asks for one.", ""},
	{"client", "A kind cannot have its client, or a tag of the client contradicts the CRD.", ""},
	{"conversion", "A field cannot be converted, or the conversions would not compile.", "Write the function that the hint shows, or mark the field."},
	{"narrowing", "A field admits numbers that its partner in the other version cannot hold.",
		"The generated conversion returns an error for such a number, and an object that cannot be converted fails every list in that version."},
	{"defaulter", "A default cannot be set in Go, or the defaulters would not compile.", ""},
	{"register", "The code that registers a package's kinds would not compile.", ""},
	{"definitions", "The OpenAPI definitions would be empty, or would not compile.", ""},
	{"uncopyable", "A field holds something of which no deep copy can be made.", "Give its type a `DeepCopyInto` method."},
	{"missingcopy", "A type lacks a deep copy method that it needs.", ""},
	{"schemapatch", "A CRD's file and the Go types do not have the same versions.", ""},
	{"helm", "A manifest cannot become a template.", ""},
	{"helmsize", "A release of the chart is too large for the Secret in which Helm stores it.",
		"The Secret holds 1 MiB: the chart's files and all that they render, compressed. The hint gives the size under each remedy."},
	{"docs", "A reference cannot be written as it is asked for.", ""},
	{"noexample", "No valid example of a kind was found.", "Give the field that is hard to guess a `+kubebuilder:example`."},
	{"jsonschema", "A JSON Schema cannot say all that the CRD does.", ""},
	{"openapi", "An OpenAPI document is malformed, or cannot be written.", ""},
	{"rust", "A crate cannot be written as it is asked for.", ""},
	{"variantname", "Two values of an enum spell the name of one Rust variant.",
		"Name the variants in `rust.variants`, or accept the names."},
	{"outdated", "A generated file is missing or differs.", "Run `crdwright generate`, or the same command without `--check`."},
	{"notshipped", "A generated CRD is not among those that `check.crds` names.", "Most often a kustomization does not list its file."},
	{"stalefile", "A generated file is left over from something that is gone.", "Delete it, or put the comment `# crdwright:keep` in it."},
	{"dropped", "The run would drop a version or a group that an earlier run wrote.", "Name all the packages, or drop it on purpose with `--prune`."},
}

// Validating holds the findings of validate.
var Validating = Names{
	{"embedded", "A built-in type inside a custom resource, such as a pod template, has a value that the API server rejects in that type.", ""},
	{"invalid", "The API server rejects the value.", ""},
	{"rule", "A CEL rule of the schema fails.", ""},
	{"policy", "A ValidatingAdmissionPolicy among the files denies the object, or warns of it.", ""},
	{"unknownfield", "The schema has no such field.", "kubectl rejects it, and for other clients the API server drops it."},
	{"duplicatekey", "A key is given twice.", "Only the last one counts. Often a `---` is missing between two objects."},
	{"duplicateobject", "A file has an object twice.", "Under `kubectl apply` the second replaces the first."},
	{"separator", "kubectl rejects or misreads the start of a document.", "Put a line with only `---` between two documents."},
	{"substitution", "Flux cannot substitute a variable.", "Write `$${NAME}` for text that is no variable."},
	{"flux", "A Flux Kustomization or a HelmRelease names a path that does not exist.", ""},
	{"suspect", "The Go type that the field is likely to have cannot decode the value.", "State the type with `--as`."},
	{"removed", "Kubernetes has removed this version of the kind.", ""},
	{"deprecated", "This version of the kind is deprecated.", ""},
	{"shadowedcrd", "A CRD among the manifests differs from the one that was named, and is not used.", ""},
	{"old", "An object cannot be validated as an update.", ""},
	{"unchecked", "A part of the input was not checked.", "Give what it needs, or leave it out with `--skip` or `--exclude`."},
}

// Verifying holds the findings of verify, besides undecodable and versions.
var Verifying = Names{
	{"panic", "The API server admits a value that crashes the decoder.", ""},
	{"hang", "The API server admits a value that hangs the decoder.", ""},
	{"refused", "The API server rejects a value that Go writes.", ""},
	{"pruned", "The API server prunes a value that Go writes.", ""},
	{"null", "Go writes a null that the schema does not allow.", ""},
	{"conversionloss", "A conversion and its reverse lose a field.", ""},
	{"conversionchange", "A conversion and its reverse change a field.", ""},
	{"conversionstale", "A conversion restores old data over an edit.", ""},
	{"conversionerror", "A conversion fails for an object that the API server admits.", ""},
	{"conversionpanic", "A conversion panics or hangs for an object that the API server admits.", ""},
	{"conversionrefused", "A version rejects the result of a conversion.", ""},
	{"conversionmissing", "The result of a conversion lacks a field that its version requires.", ""},
	{"conversionpruned", "A version prunes the result of a conversion.", ""},
	{"conversionmetadata", "The API server rejects the type or the metadata of a conversion's result.", ""},
	{"conversioninterface", "The conversion methods of a type do not implement controller-runtime's interfaces.", ""},
	{"skipped", "A kind or a conversion was not searched.", ""},
	{"unreached", "No valid object was found that has the field.", ""},
	{"unguarded", "A released field lacks crdwright's guard.", ""},
}

// Changes holds the findings of diff.
var Changes = Names{
	{"kindremoved", "A kind is gone.", ""},
	{"crdrefused", "The API server would reject the new CRD.", ""},
	{"scopechanged", "A kind moves between Namespaced and Cluster.", ""},
	{"nameschanged", "A name, a short name or a category of a kind is gone.", ""},
	{"versionremoved", "A version is gone.", ""},
	{"storedversionremoved", "A version in which clusters have stored objects is gone.", ""},
	{"versionunserved", "A version is no longer served.", ""},
	{"storagechanged", "Another version is the stored one.", ""},
	{"conversionchanged", "Versions are converted in another way.", ""},
	{"subresourcechanged", "The status or scale subresource has changed.", ""},
	{"selectablefieldremoved", "A field can no longer be used in a field selector.", ""},
	{"columnchanged", "A column of kubectl get is gone or has changed.", ""},
	{"fieldnotstored", "A served version has a field that the stored one prunes, or has with another type.", ""},
	{"fieldremoved", "A field is gone.", ""},
	{"fieldrequired", "A field is now required.", ""},
	{"typechanged", "A field has another type.", ""},
	{"valuesnarrowed", "A bound, length, enum, pattern, format or combination such as oneOf rejects values that were valid.", ""},
	{"ruletightened", "A CEL rule rejects values or updates that were valid.", ""},
	{"defaultchanged", "A default is new, has changed or is gone.", ""},
	{"nullablechanged", "A null is dropped, defaulted or rejected where it was not.", ""},
	{"mergechanged", "A list type, a list's keys or a map type has changed.", ""},
	{"pruningchanged", "Unknown fields are now pruned.", ""},
	{"goapichanged", "An exported Go type, field or constant is gone or has changed.", ""},
	{"valueswidened", "A field admits more values.", ""},
	{"constraintimplied", "A new constraint follows from the old schema.", ""},
	{"undecodablerefused", "A new constraint rejects only what the Go type did not decode.", ""},
	{"olmblocked", "OLM v1 would block the upgrade.", ""},
	{"objectblocked", "A stored object can no longer be updated at all.", "Correct it before the upgrade."},
	{"objectinvalid", "A stored object is no longer valid, and only ratcheting lets it be updated.", "Correct it before the upgrade."},
	{"objectpruned", "A stored object loses a value.", "Save the value, or move it to the field that replaces it."},
	{"objectdefaulted", "A stored object gets a new default.", ""},
	{"objectunserved", "The kind or the version of a stored object is no longer served.", ""},
	{"kindadded", "A kind is new.", ""},
	{"versionadded", "A version is new.", ""},
	{"fieldadded", "A field is new.", ""},
	{"featureadded", "A name, a column, a selectable field or a subresource is new.", ""},
	{"versiondeprecated", "A version is now deprecated.", ""},
}

// Settings holds the warnings about settings that have no effect.
var Settings = Names{
	{"unusedaccept", "An accept entry matches nothing.", "Remove it, or set `optional: true` if it is for another command."},
	{"unusedexclusion", "An exclusion of the linter matches nothing.", ""},
	{"unmatcheddocs", "A name in the docs section matches nothing.", ""},
	{"unmatchedhelm", "A name in the helm section matches nothing.", ""},
	{"unsafefix", "The unsafe fixes of a field were left out, since they would make a bug.", ""},
}

// Failures holds the causes for which a command cannot run. None can be accepted.
var Failures = Names{
	{"usage", "The command line is wrong.", ""},
	{"config", "The configuration is wrong.", ""},
	{"baseline", "The linter's baseline cannot be read.", ""},
	{"load", "A Go package cannot be loaded.", ""},
	{"source", "A source of the API cannot be read, or has no kind.", ""},
	{"read", "A file cannot be read.", ""},
	{"syntax", "A file is not valid Go, YAML or JSON.", ""},
	{"limit", "The input is past one of the limits.", ""},
	{"crd", "A CRD is malformed.", ""},
	{"kustomize", "A kustomization does not build.", ""},
	{"chart", "A Helm chart does not render.", ""},
	{"write", "A file cannot be written.", ""},
	{"lint", "The fixes cannot be applied.", ""},
	{"verify", "The packages cannot be compiled and run.", ""},
}

// IsFailure reports whether a name is among Failures.
func IsFailure(tag string) bool { return slices.Contains(Failures.List(), tag) }
