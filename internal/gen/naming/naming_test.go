package naming

import (
	"strings"
	"testing"
)

func TestWordsAndPascal(t *testing.T) {
	for _, c := range []struct{ name, words, pascal string }{
		{"secretRef", "secret Ref", "SecretRef"},
		{"HTTPRoute", "HTTP Route", "HTTPRoute"},
		{"podCIDRs", "pod CIDRs", "PodCIDRs"},
		{"IPsInUse", "IPs In Use", "IPsInUse"},
		{"ipv4Address", "ipv4 Address", "Ipv4Address"},
		{"max-age.seconds", "max age seconds", "MaxAgeSeconds"},
		{"ROUND_ROBIN", "ROUND ROBIN", "RoundRobin"},
		{"TCP", "TCP", "TCP"},
		{"größe", "gr u00f6 u00df e", "GrU00f6U00dfE"},
		{"a\xffbc", "a ufffd bc", "AUfffdBc"},
		{"!=", "Not Equal", "NotEqual"},
		{"?", "u003f", "U003f"},
		{"", "empty", "Empty"},
	} {
		if words, pascal := strings.Join(Words(c.name), " "), Pascal(c.name); words != c.words || pascal != c.pascal {
			t.Errorf("%q: got %q and %q, want %q and %q", c.name, words, pascal, c.words, c.pascal)
		}
	}
}
