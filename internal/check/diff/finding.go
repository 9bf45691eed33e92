package diff

import (
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// A Verdict says whether a change breaks users.
type Verdict string

// The verdicts.
const (
	Breaking Verdict = "breaking"
	// Undecided is for a change that has neither a proof of safety nor an example.
	Undecided Verdict = "undecided"
	Safe      Verdict = "safe"
)

// A Party is someone or something that a change may hurt.
type Party string

// The parties.
const (
	Upgrade   Party = "upgrade"
	Stored    Party = "stored"
	Writers   Party = "writers"
	Readers   Party = "readers"
	Importers Party = "importers"
)

// A Waiver says why a finding does not fail the run.
type Waiver string

// The waivers.
const (
	Accepted Waiver = "accepted"
	Alpha    Waiver = "alpha"
)

// A Finding is one cause of a difference, however many paths it reaches.
type Finding struct {
	Name    string
	Verdict Verdict
	Affects []Party
	Waiver  Waiver
	// Place is the one of the Places that the position and the example are for.
	Place
	Places []Place
	At     diag.Range
	// Message names neither the kind nor the path.
	Message, Hint string
	// Example is a whole object that the old CRD admits and the new one refuses. With OldExample, it is an update of that.
	Example, OldExample object
	// ViaStatus is set if the example has a status, and the kind the subresource for it.
	ViaStatus bool
	// Ratchet is set if a stored Example can still be updated. It is the path of what must stay unchanged.
	Ratchet string

	// goField is the Go field at fault, as in "WidgetSpec.Size", or "".
	goField string
}

// A Place is a path in a version of a kind. Version and Path are empty for what is wider than that.
type Place struct {
	api.GroupVersionKind
	Path string
}

// object is a JSON object as the API server holds it.
type object = map[string]any

// The names of findings.
const (
	nameKindRemoved       = "kindremoved"
	nameRefused           = "crdrefused"
	nameScope             = "scopechanged"
	nameNames             = "nameschanged"
	nameVersionRemoved    = "versionremoved"
	nameStoredVersion     = "storedversionremoved"
	nameVersionUnserved   = "versionunserved"
	nameStorage           = "storagechanged"
	nameConversion        = "conversionchanged"
	nameSubresource       = "subresourcechanged"
	nameSelectableField   = "selectablefieldremoved"
	nameColumn            = "columnchanged"
	nameFieldNotStored    = "fieldnotstored"
	nameFieldRemoved      = "fieldremoved"
	nameFieldRequired     = "fieldrequired"
	nameType              = "typechanged"
	nameNarrowed          = "valuesnarrowed"
	nameRule              = "ruletightened"
	nameDefault           = "defaultchanged"
	nameNullable          = "nullablechanged"
	nameMerge             = "mergechanged"
	namePruning           = "pruningchanged"
	nameGoAPI             = "goapichanged"
	nameWidened           = "valueswidened"
	nameImplied           = "constraintimplied"
	nameUndecodable       = "undecodablerefused"
	nameOLM               = "olmblocked"
	nameKindAdded         = "kindadded"
	nameVersionAdded      = "versionadded"
	nameFieldAdded        = "fieldadded"
	nameFeatureAdded      = "featureadded"
	nameVersionDeprecated = "versiondeprecated"
)

// Rules describes the names of the findings.
func Rules() []report.Rule {
	return []report.Rule{
		{Name: nameKindRemoved, Summary: "A kind is gone."},
		{Name: nameRefused, Summary: "The API server would refuse the new CRD."},
		{Name: nameScope, Summary: "A kind moves between Namespaced and Cluster."},
		{Name: nameNames, Summary: "A name, a short name or a category of a kind is gone."},
		{Name: nameVersionRemoved, Summary: "A version is gone."},
		{Name: nameStoredVersion, Summary: "A version in which clusters have stored objects is gone."},
		{Name: nameVersionUnserved, Summary: "A version is no longer served."},
		{Name: nameStorage, Summary: "Another version is the stored one."},
		{Name: nameConversion, Summary: "Versions are converted in another way."},
		{Name: nameSubresource, Summary: "The status or scale subresource has changed."},
		{Name: nameSelectableField, Summary: "A field can no longer be used in a field selector."},
		{Name: nameColumn, Summary: "A column of kubectl get is gone or has changed."},
		{Name: nameFieldNotStored, Summary: "A served version has a field that the stored one prunes, or has with another type."},
		{Name: nameFieldRemoved, Summary: "A field is gone."},
		{Name: nameFieldRequired, Summary: "A field is now required."},
		{Name: nameType, Summary: "A field has another type."},
		{Name: nameNarrowed, Summary: "A bound, length, enum, pattern, format or junctor refuses values that were valid."},
		{Name: nameRule, Summary: "A CEL rule refuses values or updates that were valid."},
		{Name: nameDefault, Summary: "A default is new, has changed or is gone."},
		{Name: nameNullable, Summary: "A null is dropped, defaulted or refused where it was not."},
		{Name: nameMerge, Summary: "A list type, a list's keys or a map type has changed."},
		{Name: namePruning, Summary: "Unknown fields are now pruned."},
		{Name: nameGoAPI, Summary: "An exported Go type, field or constant is gone or has changed."},
		{Name: nameWidened, Summary: "A field admits more values."},
		{Name: nameImplied, Summary: "A new constraint follows from the old schema."},
		{Name: nameUndecodable, Summary: "A new constraint refuses only what the Go type did not decode."},
		{Name: nameOLM, Summary: "OLM v1 would block the upgrade."},
	}
}
