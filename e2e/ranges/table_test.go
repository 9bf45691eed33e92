package ranges

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestTable holds each row of the table against the server in KUBEBUILDER_ASSETS, at every
// place where a kind holds the field: with all feature gates on, and with the default ones.
func TestTable(t *testing.T) {
	gated := harness.StartServer(t, "--feature-gates=AllAlpha=true,AllBeta=true", "--runtime-config=api/all=true",
		"--disable-admission-plugins=ServiceAccount,Priority", "--service-node-port-range=1-65535")
	plain := harness.SharedServer(t)
	p := newProber(t, readAPI(t, gated))
	p.store(t, gated)
	p.store(t, plain)

	table := readTable(t)
	for name, claim := range table {
		routes, served := p.routes[name]
		if claim == "unproven" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			switch {
			case !served:
				t.Skip("this server does not have the field")
			case len(routes) == 0:
				t.Fatal("no kind holds the field")
			case claim == "unrestricted":
				p.proveUnrestricted(t, gated, routes)
			default:
				p.proveRestricted(t, gated, plain, claim, routes)
			}
		})
	}
	for name := range p.routes {
		if table[name] == "" {
			t.Errorf("%s is not in the table; add it as unproven, or with its range", name)
		}
	}
}

// readTable returns what the product's table claims of each field.
func readTable(t *testing.T) map[string]string {
	t.Helper()
	text, err := os.ReadFile(harness.Root(t, "internal", "kube", "ranges", "builtin.tsv"))
	must(t, err)
	table := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if columns := strings.Fields(line); len(columns) > 1 && columns[0] != "#" {
			table[columns[0]] = columns[1]
		}
	}
	return table
}

// extremes returns the least and the greatest value of a field's type.
func extremes(r route) (least, most int64) {
	if r[len(r)-1].schema.element().Format == "int64" {
		return math.MinInt64, math.MaxInt64
	}
	return math.MinInt32, math.MaxInt32
}

func (p *prober) proveRestricted(t *testing.T, gated, plain *harness.Server, claim string, routes []route) {
	var bounds, outside []int64
	for i, text := range strings.Split(claim, "..") {
		if text != "" {
			n, err := strconv.ParseInt(text, 10, 64)
			must(t, err)
			bounds, outside = append(bounds, n), append(outside, n+[]int64{-1, 1}[i])
		}
	}
	// A bound may be too wide for one place, as a liveness probe's successThreshold is, but not for a whole kind.
	accepted := map[string][]int64{}
	for _, r := range routes {
		requests := p.requests(r)
		if len(requests) == 0 {
			t.Fatalf("probes.yaml has no way to write %s", r)
		}
		closed := p.closed.MatchString(r.String())
		for i, q := range requests {
			// A create that follows a subresource need not refuse what it drops.
			main := i == 0 || q.Routes != ""
			for _, n := range outside {
				if got := p.try(t, gated, q, r, n); got.kept || main && got.refusal == nil {
					t.Errorf("%s = %d is %s", r, n, got)
				}
				if got := p.try(t, plain, q, r, n); got.kept {
					t.Errorf("%s = %d is %s under the default feature gates", r, n, got)
				}
			}
			if !main {
				continue
			}
			// Unless some value passes, the refusals above could have any cause.
			var last outcome
			passes := false
			for _, n := range bounds {
				if last = p.try(t, gated, q, r, n); last.refusal == nil {
					accepted[r.kind()], passes = append(accepted[r.kind()], n), true
				}
			}
			if passes == closed {
				t.Errorf("%s (closed: %t) = %d is %s", r, closed, bounds[len(bounds)-1], last)
			}
		}
	}
	if len(accepted) == 0 {
		t.Error("no kind accepts a bound")
	}
	for kind, values := range accepted {
		for _, n := range bounds {
			if !slices.Contains(values, n) {
				t.Errorf("%s rejects the bound %d", kind, n)
			}
		}
	}
}

func (p *prober) proveUnrestricted(t *testing.T, server *harness.Server, routes []route) {
	var last [2]outcome
	for _, r := range routes {
		least, most := extremes(r)
		for _, q := range p.requests(r) {
			if last[0] = p.try(t, server, q, r, least); last[0].kept {
				if last[1] = p.try(t, server, q, r, most); last[1].kept {
					return
				}
			}
		}
	}
	t.Errorf("no kind keeps both extremes; the last tries were %s", last)
}
