package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A wholeJob is all that a real project generates.
type wholeJob struct {
	name string
	// apis is the directory of the API packages. clients are those of them that have +genclient, and siblings get only apply configurations.
	apis              string
	clients, siblings []string
}

// BenchmarkWholeJob has, as its baseline, the tools that a project's Makefile runs in turn. One crdwright generate does the work of all.
func BenchmarkWholeJob(b *testing.B) {
	var ratios []harness.Ratio
	for _, job := range []wholeJob{
		{"certmanager", "pkg/apis", []string{"acme/v1", "certmanager/v1"}, []string{"meta/v1"}},
		{"clusterapi", ".", nil, nil},
		{"gateway", "apis", []string{"v1", "v1alpha2", "v1alpha3", "v1beta1"}, nil},
	} {
		b.Run(job.name, func(b *testing.B) { ratios = append(ratios, job.compare(b)) })
	}
	harness.ReportMean(b, ratios)
}

func (j wholeJob) compare(b *testing.B) harness.Ratio {
	dir := harness.API{Name: j.name}.Source(b)
	apis, converted := "./"+filepath.Join(j.apis, "..."), harness.FoldersWith(b, dir, "zz_generated.conversion.go")
	inModule := func(packages []string) (paths []string) {
		for _, p := range packages {
			paths = append(paths, harness.ModulePath(b, dir)+"/"+j.apis+"/"+p)
		}
		return paths
	}
	clients := harness.ClientRun{Dir: dir, Release: harness.CodeGeneratorRelease, Packages: inModule(j.clients), Siblings: inModule(j.siblings), Applies: true, PeersOut: "out/client"}
	entries := "- {generator: object}\n- {generator: crd, out: out/crd}\n- {generator: docs, out: out/docs}\n" +
		"- {generator: rbac, roleName: manager, out: out/rbac, packages: [./roles]}\n"
	if j.clients != nil {
		entries += fmt.Sprintf("- {generator: client, applyConfigurations: true, out: out/client, packages: [%s]}\n", strings.Join(append(clients.Packages, clients.Siblings...), ", "))
	}
	if converted != nil {
		entries += fmt.Sprintf("- {generator: conversion, packages: [%s]}\n", strings.Join(converted, ", "))
	}
	harness.Files{
		"crdwright.yaml": fmt.Sprintf("packages: [%s]\ngenerate:\n%s", apis, entries), "crd-ref-docs.yaml": "{}\n",
		// These modules have no markers for roles of their own.
		"roles/roles.go": "package roles\n\n" + repeat(40, "// +kubebuilder:rbac:groups=g#.test,resources=r#s,verbs=get;list;watch\n"),
	}.Write(b, dir)
	removeOutputs := func() {
		outputs := []string{"out"}
		for _, folder := range converted {
			outputs = append(outputs, folder+"/zz_generated.conversion.go")
		}
		for _, path := range outputs {
			if err := os.RemoveAll(filepath.Join(dir, path)); err != nil {
				b.Fatal(err)
			}
		}
	}
	return harness.Compare(b, func() (total harness.Result) {
		add := func(r harness.Result) { total.Wall, total.PeakRSS = total.Wall+r.Wall, max(total.PeakRSS, r.PeakRSS) }
		removeOutputs()
		runs := [][]string{converted}
		if j.name == "clusterapi" {
			runs = byGroup(converted)
		}
		for _, packages := range runs {
			if packages != nil {
				add(harness.CodeGenerator(b, clients.Release, "conversion-gen").In(dir, "--output-file", "zz_generated.conversion.go").With(packages...).MustRun(b))
			}
		}
		controllerGen := harness.ControllerGen(b).In(dir, "crd", "rbac:roleName=manager", "paths="+apis, "paths=./roles",
			"output:crd:dir=out/crd", "output:rbac:dir=out/rbac")
		// cert-manager has an interface that controller-gen's object cannot copy.
		if j.name == "certmanager" {
			add(harness.CodeGenerator(b, clients.Release, "deepcopy-gen").In(dir, "--output-file", "zz_generated.deepcopy.go", apis).MustRun(b))
		} else {
			controllerGen = controllerGen.With("object")
		}
		add(controllerGen.MustRun(b))
		if j.clients != nil {
			add(clients.Peers(b))
		}
		add(crdRefDocs(b).In(dir, "--source-path", j.apis, "--config", "crd-ref-docs.yaml", "--renderer", "markdown", "--output-path", "out/api.md").MustRun(b))
		return total
	}, func() harness.Result {
		removeOutputs()
		return harness.Crdwright(b).In(dir, "generate").MustRun(b)
	})
}
