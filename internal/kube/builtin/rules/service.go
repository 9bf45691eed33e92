package rules

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

func serviceRules() table {
	isBalanced, isAlias := is("type", "LoadBalancer"), is("type", "ExternalName")
	isHeadless := func(n *node) bool { return n.textOf("clusterIP") == "None" }
	isInternal := condition{func(n *node) bool {
		kind := n.textOf("type")
		return kind != "LoadBalancer" && kind != "NodePort" && (kind == "ExternalName" || n.get("externalIPs").isEmpty())
	}, "unless the Service can be reached from outside"}
	portKey := func(field string) func(*node) string {
		return func(port *node) string {
			if number := port.get(field).number(); number != 0 {
				return strconv.FormatInt(number, 10) + cmp.Or(port.textOf("protocol"), "TCP")
			}
			return ""
		}
	}
	return table{
		"core.v1.Service": {
			each("metadata.generateName", func(n *node) {
				if f := serviceName(n.Server); !n.isEmpty() {
					form{func(s string) bool { return f.admits(s[:min(len(s), 58)] + "a") }, "the start of " + f.noun}.check(n)
				}
			}),
			each("metadata.name", func(n *node) {
				if !n.isEmpty() {
					serviceName(n.Server).check(n)
				}
			}),
		},
		"core.v1.ServiceSpec": {
			condition{func(n *node) bool { return !isAlias.holds(n) && !isHeadless(n) },
				"unless the Service is headless or an ExternalName"}.require("ports"),
			each("ports", checkPortsAreNamed),
			unique("ports[].name", "name"),
			each("ports", func(n *node) { distinct(n.items(), "port and protocol", portKey("port")) }),
			each("ports", func(n *node) { distinct(n.items(), "nodePort and protocol", portKey("nodePort")) }),
			is("type", "ClusterIP", "").then(each("ports[].nodePort", func(n *node) {
				if n.number() != 0 {
					n.parent.forbid("unless type is NodePort or LoadBalancer", n.key)
				}
			})),
			each("selector", checkLabels),
			isAlias.require("externalName"),
			isAlias.then(text("externalName", form{func(s string) bool { return dnsName.admits(strings.TrimSuffix(s, ".")) },
				dnsName.noun})),
			isAlias.forbid("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"),
			each("clusterIP clusterIPs[]", func(n *node) {
				if n.text() != "None" && (!n.isEmpty() || n.key != "clusterIP") {
					checkIP(n)
				}
			}),
			is("type", "NodePort", "LoadBalancer").then(each("clusterIP", func(n *node) {
				if n.text() == "None" {
					n.refuse("a Service of type NodePort or LoadBalancer cannot be headless")
				}
			})),
			each("clusterIPs", func(n *node) {
				ips := n.texts()
				if len(ips) > 0 && ips[0] != n.parent.textOf("clusterIP") {
					n.lacks("the first item must equal clusterIP")
				} else if len(ips) > 2 || len(ips) == 2 && slices.Contains(ips, "None") {
					n.refuse("takes None, or one address of each family")
				}
			}),
			enum("ipFamilies[]", "IPv4", "IPv6"),
			unique("ipFamilies[]", "family"),
			is("ipFamilyPolicy", "SingleStack").then(maxItems("ipFamilies", 1)),
			each("externalIPs[]", checkRoutableIP),
			unless("type", "LoadBalancer").forbid("loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts"),
			each("loadBalancerSourceRanges[]", checkCIDR),
			exact("loadBalancerClass", labelKey),
			isInternal.forbid("externalTrafficPolicy"),
			each("healthCheckNodePort", func(n *node) {
				if n.number() != 0 && (!isBalanced.holds(n.parent) || n.parent.textOf("externalTrafficPolicy") != "Local") {
					n.parent.forbid("unless type is LoadBalancer and externalTrafficPolicy is Local", n.key)
				}
			}),
			enum("trafficDistribution", "PreferClose", "PreferSameZone", "PreferSameNode"),
		},
		"core.v1.ServicePort": {
			text("name", dnsLabel),
			each("targetPort", checkPort),
			each("nodePort", func(n *node) {
				if port := n.number(); port > 0 && (port < 30000 || port > 32767) && !n.Exists && n.up(3).textOf("type") != "ExternalName" {
					n.report(Violation{
						Message: "is outside 30000 to 32767", FollowsValue: true,
						Doubt: "the server rejects it, unless its --service-node-port-range is wider than the default",
					})
				}
			}),
			exact("appProtocol", labelKey),
		},
		"core.v1.Endpoints": {
			each("subsets[]", without("notReadyAddresses").require("addresses").check),
		},
		"core.v1.EndpointSubset": {each("ports", checkPortsAreNamed)},
		"core.v1.EndpointAddress": {
			each("ip", checkRoutableIP),
			text("hostname", dnsLabel),
			exact("nodeName", dnsName),
		},
		"core.v1.EndpointPort": {text("name", dnsLabel), exact("appProtocol", labelKey)},
		"discovery.v1.EndpointSlice": {
			enum("addressType", "", "IPv4", "IPv6", "FQDN"),
			is("addressType", "IPv4", "IPv6").then(each("endpoints[].addresses[]", func(n *node) {
				checkRoutableIP(n)
				if ip, err := netip.ParseAddr(n.text()); err == nil && ip.Unmap().Is4() != (n.up(4).textOf("addressType") == "IPv4") {
					n.refuseValue("is not of the addressType")
				}
			})),
			each("ports", func(n *node) {
				distinct(n.items(), "name", func(port *node) string { return "name " + port.textOf("name") })
			}),
		},
		"discovery.v1.Endpoint":     {exact("hostname", dnsLabel), exact("nodeName", dnsName)},
		"discovery.v1.EndpointPort": {text("name", dnsLabel), exact("appProtocol", labelKey)},
	}
}

func checkPortsAreNamed(ports *node) {
	for _, port := range ports.items() {
		if len(ports.value.Items) > 1 {
			port.requireFor("when there are several ports", "name")
		}
	}
}
