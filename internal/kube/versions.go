package kube

import "k8s.io/apimachinery/pkg/version"

// CompareVersions orders the versions of a group as the API server does: v1alpha1, v1beta1, v2beta1, v1, v2.
func CompareVersions(a, b string) int { return version.CompareKubeAwareVersionStrings(a, b) }
