package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	crdcheck "github.com/crdwright/crdwright/internal/check/crd"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// A shipment is the CRDs that a project ships.
type shipment struct {
	*api.API
	// project has the Go packages of those CRDs, and generated their kinds.
	project   *project.Project
	generated *api.API
	// name says where the CRDs are, and variant which they are.
	name, variant string
}

// crdGenerators are those that write CRDs.
var crdGenerators = []string{config.CRDOption.Name, "schemapatch"}

// crdPackages returns the packages of the shipped CRDs. Unless the configuration names both, they are those of all entries that write CRDs.
func (s *Suite) crdPackages() (names []string) {
	if len(s.Settings.CRDs) > 0 && len(s.Config().Packages) > 0 {
		return s.Config().Packages
	}
	for _, e := range s.entriesOf(crdGenerators...) {
		for _, name := range s.Inputs.OrDefault(e.Packages) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return s.Inputs.OrDefault(names)
}

func (s *Suite) entriesOf(generators ...string) []config.Generation {
	return slices.DeleteFunc(slices.Clone(s.Entries), func(e config.Generation) bool { return !slices.Contains(generators, e.Arguments.Name) })
}

// shipsGenerated reports whether the CRDs ship as the entries of crd write them.
func (s *Suite) shipsGenerated() bool {
	return len(s.Settings.CRDs) == 0 && len(s.entriesOf(config.CRDOption.Name)) > 0
}

// crdFiles returns the sources of the shipped CRDs, or nil if those are the ones that the Go packages give.
func (s *Suite) crdFiles() (names []string) {
	if len(s.Settings.CRDs) > 0 || len(s.entriesOf(config.CRDOption.Name)) > 0 {
		return s.Settings.CRDs
	}
	for _, e := range s.entriesOf("schemapatch") {
		names = append(names, s.RuleOf(e).Manifests)
	}
	return names
}

// readShipped returns the CRDs, or else nil and the reason in the step.
func (s *Suite) readShipped(step *Step) *shipment {
	var problems diag.List
	source := s.Read(s.crdPackages(), input.Packages, &problems)
	if step.stopped(&problems) {
		return nil
	}
	source.Project = source.Project.InVariant(s.variant)
	shipped := &shipment{project: source.Project, name: "the generated CRDs", variant: s.variant.String()}
	shipped.generated = s.withoutOmitted(s.asGenerated(source, &problems))
	if errors := diag.Errors(problems.Sorted()); len(errors) > 0 && len(s.crdFiles()) == 0 {
		// The linter and the generator have these errors too, unless they are excluded there.
		step.add(errors...)
		step.skip("the Go types have errors")
		s.broken = errors
		return nil
	} else if len(errors) > 0 {
		// The files can be judged without the types.
		shipped.generated.Kinds, problems = nil, diag.List{}
	}
	shipped.API = shipped.generated
	if names := s.crdFiles(); len(names) > 0 {
		files := s.Read(names, input.CRDs, &problems).API(&problems)
		for _, k := range files.Kinds {
			problems.Add(k.CheckForClients(fromfile.NameCRD)...)
		}
		shipped.API, shipped.name = withGoTypes(files, shipped.generated, source.Project), s.paths(names)
	} else if len(s.entriesOf(config.CRDOption.Name)) == 0 {
		shipped.name = "the CRDs that the Go types would give"
	}
	if !problems.HasErrors() {
		problems.Add(input.NeedKinds(shipped.API, "the project")...)
	}
	if step.stopped(&problems) {
		return nil
	}
	return shipped
}

// asGenerated returns the API of some packages, in which each kind has the arguments of the first entry that writes its CRD.
func (s *Suite) asGenerated(source input.Source, diags *diag.List) *api.API {
	a := new(*source.API(diags))
	a.Kinds = slices.Clone(a.Kinds)
	for _, e := range slices.Backward(s.entriesOf(config.CRDOption.Name)) {
		// The step generate reports an entry's problems.
		own := s.Read(e.Packages, input.Packages, &diag.List{}).Project
		for i, k := range a.Kinds {
			isOwn := own != nil && slices.ContainsFunc(own.Roots, func(p *model.Package) bool { return p.Path == k.Versions[0].Decl.Pkg.Path })
			if isOwn {
				a.Kinds[i] = cmp.Or(source.Project.WithCRD(s.CRDArguments(e)).API().Kind(k.Group, k.Names.Kind), k)
			}
		}
	}
	return a
}

// withoutOmitted returns an API less the kinds whose files an entry leaves out.
func (s *Suite) withoutOmitted(a *api.API) *api.API {
	kept := *a
	kept.Kinds = slices.DeleteFunc(slices.Clone(a.Kinds), func(k *api.Kind) bool {
		return slices.ContainsFunc(s.Entries, func(e config.Generation) bool { return slices.Contains(e.Omit, k.FileName("")) })
	})
	return &kept
}

func (s *Suite) paths(paths []string) string {
	var names []string
	for _, path := range paths {
		names = append(names, s.Printer.Path(path))
	}
	return strings.Join(names, ", ")
}

// withGoTypes returns the CRDs of some files. If all their schemas are those of the Go types, as when a kustomization only adds
// a webhook, each gets the schema from Go, whose findings point at the Go source.
func withGoTypes(files, generated *api.API, p *project.Project) *api.API {
	var schemas compare.Equality
	asShipped, withTypes, allAgree := *files, *generated, true
	asShipped.Kinds, withTypes.Kinds = nil, nil
	for _, file := range files.Kinds {
		own := cmp.Or(generated.Kind(file.Group, file.Names.Kind), &api.Kind{})
		plain := *file
		plain.Patched = file.Conversion == nil && p.SaysPatched(file, declsIn(own))
		typed := plain
		typed.Versions, typed.At, typed.NamesAt = nil, own.At, own.NamesAt
		for _, v := range file.Versions {
			fromGo := own.Version(v.Name)
			allAgree = allAgree && fromGo != nil && schemas.Equal(compare.Pair{Old: fromGo.Schema, New: v.Schema})
			if allAgree {
				version := *v
				version.Schema, version.Decl, version.At = fromGo.Schema, fromGo.Decl, fromGo.At
				typed.Versions = append(typed.Versions, &version)
			}
		}
		asShipped.Kinds, withTypes.Kinds = append(asShipped.Kinds, &plain), append(withTypes.Kinds, &typed)
	}
	if allAgree {
		return &withTypes
	}
	return &asShipped
}

// declsIn returns a function that finds the Go type of a version among those of a kind from Go.
func declsIn(own *api.Kind) func(*api.Version) *model.Decl {
	return func(v *api.Version) *model.Decl { return cmp.Or(own.Version(v.Name), v).Decl }
}

// askServer is the step in which the oldest server must accept each CRD, and the versions of each must fit or have a webhook.
func (s *Suite) askServer(step *Step, shipped *shipment) {
	var found []diag.Diagnostic
	switch {
	case s.shipsGenerated() && s.generatorAsksServer:
		// The generator asks the server about each entry's CRDs.
	case shipped.Go != nil:
		found = crdcheck.WithServer(shipped.Kinds, s.Kubernetes, shipped.project.RuleCache)
	default:
		found = crdcheck.FilesWithServer(shipped.Kinds, s.Kubernetes)
	}
	trusted := 0
	for _, k := range shipped.Kinds {
		found = append(found, crdcheck.Versions(k, declsIn(cmp.Or(shipped.generated.Kind(k.Group, k.Names.Kind), k)))...)
		if k.Patched && len(k.Versions) > 1 {
			trusted++
		}
	}
	crdEntries := s.entriesOf(config.CRDOption.Name)
	if slices.ContainsFunc(crdEntries, func(e config.Generation) bool { return plan.MakesTemplates(e.Layout.Value) }) {
		found = append(found, crdcheck.Unpatched(shipped.generated.Kinds)...)
	}
	for _, k := range shipped.generated.Kinds {
		if len(crdEntries) > 0 && shipped.Kind(k.Group, k.Names.Kind) == nil {
			d := diag.Warnf(k.At, "notshipped", "the CRD of %s is generated, but is not in %s", k.Names.Kind, shipped.name).
				WithHint("if that is a kustomization, add %s to its resources", k.FileName(""))
			d.About = diag.About{Group: k.Group, Kind: k.Names.Kind}
			found = append(found, d)
		}
	}
	step.add(diag.Promoted(s.Accepted.Warnings(found))...)
	step.looksFor = []string{"notshipped"}
	step.Detail = fmt.Sprintf("%s on Kubernetes %s, from %s", diag.Count(len(shipped.Kinds), "CRD"), cmp.Or(s.Kubernetes, kube.Newest), shipped.name)
	if trusted > 0 {
		step.Detail += "; " + diag.Count(trusted, "conversion webhook") + " not seen, since patched in later"
	}
}
