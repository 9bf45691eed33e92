package rules

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// A form is a kind of string.
type form struct {
	admits func(string) bool
	// noun names it and says how to write it. It completes "is not".
	noun string
}

func (f form) check(n *node) {
	if !f.admits(n.text()) {
		n.refuseValue("is not " + f.noun)
	}
}

// checkKey wants the form of the key of a map's entry.
func (f form) checkKey(entry *node) {
	if !f.admits(entry.key) {
		entry.report(Violation{AtKey: true, Message: "the key is not " + f.noun})
	}
}

const (
	ends        = ", and start and end with a letter or digit"
	dnsNameNoun = "a DNS name; use at most 253 lower-case letters, digits, - and ." + ends
	keyNoun     = "a qualified name; after an optional prefix such as example.com/, use at most 63 letters, digits, -, _ and ." + ends
)

var (
	dnsLabel     = form{kube.FormDNSLabel.Admits, "a DNS label; use at most 63 lower-case letters, digits and -" + ends}
	dnsName      = form{kube.FormDNSName.Admits, dnsNameNoun}
	letterLabel  = form{kube.FormServiceName.Admits, "a DNS label that starts with a letter; use at most 63 of a-z, 0-9 and -"}
	labelKey     = form{kube.FormLabelKey.Admits, keyNoun}
	labelValue   = form{kube.FormLabelValue.Admits, "a label value; use at most 63 letters, digits, -, _ and ." + ends}
	pathSegment  = form{kube.FormPathSegment.Admits, "a name that can stand in a URL; it may not be . or .., nor hold / or %"}
	portName     = form{kube.FormPortName.Admits, "a port name; use at most 15 of a-z, 0-9 and single -, with at least one letter"}
	configKey    = form{kube.FormConfigKey.Admits, "a file name; use at most 253 letters, digits, -, _ and ., and do not start with .."}
	percent      = form{kube.FormPercent.Admits, "a percentage, such as 25%; write a number without quotes"}
	prefixedPath = form{kube.FormDomainPrefixedPath.Admits, "a path behind a domain, such as example.com/controller"}

	// A reference to a ConfigMap or a Secret is checked as a prefix, which may end with a dash.
	dnsNamePrefix = form{func(s string) bool {
		return dnsName.admits(s) || strings.HasSuffix(s, "-") && dnsName.admits(s[:max(len(s)-2, 0)]+"a")
	}, dnsNameNoun}
	caselessName = form{func(s string) bool { return dnsName.admits(strings.ToLower(s)) },
		"a DNS name in any case, such as disk.example.com"}
	caselessKey  = form{func(s string) bool { return labelKey.admits(strings.ToLower(s)) }, keyNoun}
	absolutePath = form{func(s string) bool { return strings.HasPrefix(s, "/") }, "an absolute path; start it with /"}
	forwardPath  = form{hasNoBackstep, "a path without .."}
	relativePath = form{func(s string) bool { return hasNoBackstep(s) && !strings.HasPrefix(s, "/") }, "a relative path without .."}
	volumePath   = form{func(s string) bool { return relativePath.admits(s) && !strings.HasPrefix(s, "..") }, "a relative path without .."}
	trimmed      = form{func(s string) bool { return s == strings.TrimSpace(s) }, "free of spaces at its ends"}
)

// tagFormats holds the forms by their names in +k8s:format.
var tagFormats = map[string]form{
	"k8s-short-name": dnsLabel, "k8s-long-name": dnsName, "k8s-long-name-caseless": caselessName, "k8s-label-key": labelKey,
}

func prefixed(prefix string) form {
	return form{func(s string) bool { return strings.HasPrefix(s, prefix) }, "an address that starts with " + prefix}
}

func hasNoBackstep(path string) bool { return !slices.Contains(strings.Split(path, "/"), "..") }

// strictAddressesSince is the first version that refuses leading zeros in an address, and bits beyond the prefix of a range.
const strictAddressesSince kube.Version = 36

func checkIP(n *node) {
	f := kube.FormIP
	if n.Server < strictAddressesSince {
		f = kube.FormLegacyIP
	}
	form{f.Admits, "an IP address, such as 192.0.2.1"}.check(n)
}

func checkCIDR(n *node) {
	f := kube.FormCIDR
	if n.Server < strictAddressesSince {
		f = kube.FormLegacyCIDR
	}
	form{func(s string) bool { return f.Admits(strings.TrimSpace(s)) }, "a range of addresses, such as 192.0.2.0/24"}.check(n)
}

// checkRoutableIP wants an address that another machine can reach.
func checkRoutableIP(n *node) {
	checkIP(n)
	if ip, _ := netip.ParseAddr(n.text()); ip.IsUnspecified() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() {
		n.refuseValue("is an unspecified, loopback or link-local address")
	}
}

// relaxedServiceNamesSince is the first version in which the name of a Service may start with a digit.
const relaxedServiceNamesSince kube.Version = 36

func serviceName(server kube.Version) form {
	if server < relaxedServiceNamesSince {
		return letterLabel
	}
	return dnsLabel
}

// checkPort checks the name in an int-or-string. Package ranges has the numbers.
func checkPort(n *node) {
	if n.value.Kind != jsonval.String || n.isEmpty() && n.key == "targetPort" {
		return
	}
	if _, err := strconv.Atoi(n.text()); err == nil {
		n.refuseValue("is read as the name of a port; remove the quotes")
	} else {
		portName.check(n)
	}
}

// amount returns the number in an int-or-string that may be a percentage, or -1.
func (n *node) amount() int64 {
	if n.value.Kind != jsonval.String {
		return n.number()
	}
	amount, err := strconv.ParseInt(strings.TrimSuffix(n.text(), "%"), 10, 64)
	if err != nil {
		return -1
	}
	return amount
}

func checkPercent(n *node) {
	if n.value.Kind == jsonval.String {
		percent.check(n)
	}
}

// checkShare wants a number, or a percentage of at most 100.
func checkShare(n *node) {
	checkPercent(n)
	if n.value.Kind == jsonval.String && n.amount() > 100 {
		n.refuseValue("is too large; the most is 100%")
	}
}

func checkPositive(n *node) {
	if n.millis() <= 0 {
		n.refuseValue("must be greater than 0")
	}
}

func checkNotNegative(n *node) {
	if n.millis() < 0 {
		n.refuseValue("may not be negative")
	}
}
