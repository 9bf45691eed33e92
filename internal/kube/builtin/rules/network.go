package rules

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

func networkRules() table {
	host := form{
		func(s string) bool { return dnsName.admits(s) || kube.FormWildcardDNSName.Admits(s) },
		"a host name, such as shop.example.com or *.example.com",
	}
	plainPath := form{func(s string) bool {
		return !slices.ContainsFunc([]string{"//", "/./", "/../", "%2f", "%2F"},
			func(part string) bool { return strings.Contains(s, part) }) &&
			!strings.HasSuffix(s, "/.") && !strings.HasSuffix(s, "/..")
	}, "a plain path; it may not hold //, %2F, or . or .. as a segment"}
	reference := func(n *node) {
		n.require("kind", "name")
		exact("apiGroup", dnsName).check(n)
		text("kind name", pathSegment).check(n)
	}
	return table{
		"networking.v1.Ingress": {
			each("spec.ingressClassName", func(n *node) {
				if class := n.up(2).get("metadata", "annotations", "kubernetes.io/ingress.class"); class.isSet() &&
					class.text() != n.text() && !n.Exists {
					n.refuse("must equal the annotation kubernetes.io/ingress.class")
				}
			}),
		},
		"networking.v1.IngressSpec": {
			without("defaultBackend").require("rules"),
			exact("ingressClassName", dnsName),
		},
		"networking.v1.IngressTLS": {exact("hosts[]", host), text("secretName", dnsName)},
		"networking.v1.IngressRule": {
			text("host", host),
			text("host", form{func(s string) bool { return !kube.FormLegacyIP.Admits(s) }, "a host name, but an IP address"}),
		},
		"networking.v1.HTTPIngressPath": {
			is("pathType", "Exact", "Prefix").require("path"),
			text("path", absolutePath),
			is("pathType", "Exact", "Prefix").then(text("path", plainPath)),
		},
		"networking.v1.IngressBackend": {exactlyOne("service", "resource"), each("resource", reference)},
		"networking.v1.IngressServiceBackend": {
			each("name", func(n *node) { serviceName(n.Server).check(n) }),
		},
		"networking.v1.ServiceBackendPort": {without("name").require("number"), text("name", portName)},
		"networking.v1.IngressClassSpec": {
			text("controller", prefixedPath),
			each("parameters", reference),
		},
		"networking.v1.IngressClassParametersReference": {
			enum("scope", "Cluster", "Namespace"),
			is("scope", "Namespace").require("namespace"),
			unless("scope", "Namespace").forbid("namespace"),
			text("namespace", dnsLabel),
		},
		"networking.v1.NetworkPolicySpec": {maxItems("policyTypes", 2)},
		"networking.v1.NetworkPolicyPort": {
			each("port", checkPort),
			without("port").forbid("endPort"),
			with("port").then(each("endPort", func(n *node) {
				if port := n.parent.get("port"); port.value.Kind == jsonval.String {
					port.text()
					n.parent.forbid("beside the name of a port", n.key)
				} else if n.number() < port.number() {
					n.refuseValue("is less than port")
				}
			})),
		},
		"networking.v1.NetworkPolicyPeer": {
			with("ipBlock").forbid("podSelector", "namespaceSelector"),
			check(func(n *node) {
				if len(n.objectFields()) == 0 {
					n.lacks("needs podSelector, namespaceSelector or ipBlock")
				}
			}),
		},
		"networking.v1.IPBlock": {
			each("cidr except[]", checkCIDR),
			each("except[]", func(n *node) {
				whole, _ := netip.ParsePrefix(n.up(2).textOf("cidr"))
				if part, _ := netip.ParsePrefix(n.text()); whole.IsValid() && part.IsValid() &&
					(!whole.Contains(part.Addr()) || part.Bits() <= whole.Bits()) {
					n.refuseValue("is not a smaller range inside cidr")
				}
			}),
		},
	}
}
