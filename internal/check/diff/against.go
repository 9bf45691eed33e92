package diff

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/input"
)

// Against is Compare for releases as they were read. It first refuses a malformed CRD, part of which a comparison would pass over.
// It returns nil if diags has an error.
func Against(earlier []input.Release, updated *api.API, o Options, diags *diag.List) *Report {
	var releases []Release
	kinds := slices.Clone(updated.Kinds)
	for _, release := range earlier {
		releases, kinds = append(releases, Release{Name: release.Name, API: release.API}), append(kinds, release.API.Kinds...)
	}
	for _, k := range kinds {
		diags.Add(k.CheckForClients(fromfile.NameCRD)...)
	}
	if diags.HasErrors() {
		return nil
	}
	found, problems := Compare(releases, updated, o)
	diags.Add(problems...)
	if diags.HasErrors() {
		return nil
	}
	return found
}
