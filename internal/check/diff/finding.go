package diff

import (
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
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
	// BlocksStatus is set if the named server, for all that, refuses a write of such an object's status.
	BlocksStatus bool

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
	nameObjectBlocked     = "objectblocked"
	nameObjectInvalid     = "objectinvalid"
	nameObjectPruned      = "objectpruned"
	nameObjectDefaulted   = "objectdefaulted"
	nameObjectUnserved    = "objectunserved"
	nameKindAdded         = "kindadded"
	nameVersionAdded      = "versionadded"
	nameFieldAdded        = "fieldadded"
	nameFeatureAdded      = "featureadded"
	nameVersionDeprecated = "versiondeprecated"
)
