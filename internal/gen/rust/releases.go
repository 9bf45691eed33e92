package rust

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/kube"
)

// A kubeRelease is a major version of kube-rs, with the release of k8s-openapi that it needs, and the versions of Kubernetes that that has.
type kubeRelease struct {
	kube, k8sOpenAPI string
	oldest, newest   kube.Version
}

// kubeReleases has the default first. Before kube 3, k8s-openapi kept its times in chrono and not in jiff.
var kubeReleases = []kubeRelease{{"5", "0.29", 33, 37}, {"4", "0.28", 32, 36}, {"3", "0.27", 31, 35}}

// defaultKubernetes is a version that every release has.
const defaultKubernetes kube.Version = 34

// KubeVersions returns the values of Options.Kube, the default first.
func KubeVersions() (versions []string) {
	for _, r := range kubeReleases {
		versions = append(versions, r.kube)
	}
	return versions
}

func (o Options) release() kubeRelease {
	return kubeReleases[slices.Index(KubeVersions(), cmp.Or(o.Kube, kubeReleases[0].kube))]
}
