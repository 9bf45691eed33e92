package kube

// This file holds the forms of strings that apimachinery and apiserver check, for the rules of built-in kinds.

import (
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apiserver/pkg/util/webhook"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Form is a kind of string.
type Form uint8

// The forms.
const (
	FormDNSLabel Form = iota
	// FormServiceName is a DNS label that starts with a letter.
	FormServiceName
	FormDNSName
	FormDNSNameWithUnderscore
	FormWildcardDNSName
	FormFullyQualifiedName
	FormDomainPrefixedPath
	FormLabelKey
	FormLabelValue
	FormPathSegment
	FormPortName
	FormConfigKey
	FormEnvName
	FormRelaxedEnvName
	FormHeaderName
	FormPercent
	FormIdentifier
	// FormLegacyIP and FormLegacyCIDR admit leading zeros, and the second also bits beyond the prefix.
	FormIP
	FormLegacyIP
	FormCIDR
	FormLegacyCIDR
	FormWebhookURL
)

// Admits reports whether a string has the form.
func (f Form) Admits(s string) bool {
	switch f {
	case FormFullyQualifiedName:
		return len(validation.IsFullyQualifiedName(nil, s)) == 0
	case FormDomainPrefixedPath:
		return len(validation.IsDomainPrefixedPath(nil, s)) == 0
	case FormIP, FormLegacyIP:
		return len(validation.IsValidIPForLegacyField(nil, s, f == FormIP, nil)) == 0
	case FormCIDR, FormLegacyCIDR:
		return len(validation.IsValidCIDRForLegacyField(nil, s, f == FormCIDR, nil)) == 0
	case FormWebhookURL:
		return len(webhook.ValidateWebhookURL(nil, s, true)) == 0
	}
	return len(formChecks[f](s)) == 0
}

var formChecks = [...]func(string) []string{
	FormDNSLabel: content.IsDNS1123Label, FormServiceName: validation.IsDNS1035Label, FormDNSName: content.IsDNS1123Subdomain,
	FormDNSNameWithUnderscore: validation.IsDNS1123SubdomainWithUnderscore, FormWildcardDNSName: validation.IsWildcardDNS1123Subdomain,
	FormLabelKey: content.IsLabelKey, FormLabelValue: content.IsLabelValue, FormPathSegment: content.IsPathSegmentName,
	FormPortName: validation.IsValidPortName, FormConfigKey: validation.IsConfigMapKey, FormEnvName: validation.IsEnvVarName,
	FormRelaxedEnvName: validation.IsRelaxedEnvVarName, FormHeaderName: validation.IsHTTPHeaderName,
	FormPercent: validation.IsValidPercent, FormIdentifier: content.IsCIdentifier,
}

// Millis returns a quantity in thousandths, rounded up as the server rounds resources. It is exact up to 2^53.
func Millis(v jsonval.Value) (millis float64, ok bool) {
	if stalls(v.Text) {
		return 0, false
	}
	q, err := resource.ParseQuantity(strings.TrimSpace(v.Text))
	if approximate := q.AsApproximateFloat64(); approximate == 0 || math.Abs(approximate) > math.MaxInt64/2000 {
		return approximate * 1000, err == nil
	}
	return float64(q.MilliValue()), err == nil
}
