package rust

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/parallel"
)

// mark is the comment that opens every file of a crate.
var mark = owner.Notice()

//go:embed runtime/*.rs
var runtime embed.FS

func (c *crate) files() []gen.File {
	c.modules = slices.DeleteFunc(c.modules, func(m *module) bool { return len(m.declared) == 0 })
	slices.SortFunc(c.modules, func(a, b *module) int { return slices.Compare(a.path, b.path) })
	definitions := c.nameDefinitions()
	files := []gen.File{
		{Name: "Cargo.toml", Data: c.manifest()},
		{Name: ".cargo/config.toml", Data: c.cargoConfig()},
		{Name: "src/lib.rs", Data: c.library(definitions)},
	}
	names, _ := fs.Glob(runtime, "runtime/*.rs")
	for _, name := range names {
		data, _ := runtime.ReadFile(name)
		name = strings.Replace(name, "runtime/macros", "macros", 1)
		files = append(files, gen.File{Name: "src/" + name, Data: append([]byte("// "+mark+"\n\n"), data...)})
	}
	var jobs []func() gen.File
	for _, group := range slices.Sorted(maps.Keys(definitions)) {
		jobs = append(jobs, func() gen.File {
			return gen.File{Name: "src/" + group + "/crds.rs", Data: printDefinitions(definitions[group])}
		})
	}
	for _, m := range c.modules {
		path := "src/" + strings.Join(m.path, "/")
		jobs = append(jobs,
			func() gen.File { return gen.File{Name: path + ".rs", Data: c.printModule(m)} },
			func() gen.File { return gen.File{Name: path + "/" + patchName + ".rs", Data: c.printPatches(m)} })
	}
	return append(files, parallel.Map(jobs, func(job func() gen.File) gen.File { return job() })...)
}

// nameDefinitions returns the CRDs of each group's module, and names their constants.
func (c *crate) nameDefinitions() map[string][]*embeddedCRD {
	byGroup, taken := map[string][]*embeddedCRD{}, nameSet{}
	for _, d := range c.decls {
		if d.kind != nil && d.kind.crd != nil && !slices.Contains(byGroup[d.module.path[0]], d.kind.crd) {
			d.kind.crd.constant = taken.claim(strings.ToUpper(snake(d.kind.resource.Name)))
			byGroup[d.module.path[0]] = append(byGroup[d.module.path[0]], d.kind.crd)
		}
	}
	return byGroup
}

func printDefinitions(resources []*embeddedCRD) []byte {
	size := 1024
	for _, r := range resources {
		size += len(r.json) + len(r.json)/64 + 128
	}
	text := append(make([]byte, 0, size), "// "+mark+"\n\n//! The group's CustomResourceDefinitions, as JSON.\n"...)
	for _, r := range resources {
		// A raw string ends at the first quote that has as many hashes as it opened with.
		fence := "#"
		for bytes.Contains(r.json, []byte(`"`+fence)) {
			fence += "#"
		}
		text = append(text, "\ndefinition! { "+r.constant+" r"+fence+`"`...)
		text = append(appendASCII(text, r.json), `"`+fence+" }\n"...)
	}
	return text
}

// appendASCII appends JSON with escapes for all that is not ASCII, some of which rustc refuses in a literal.
func appendASCII(to, json []byte) []byte {
	start := 0
	for i, c := range json {
		if c >= utf8.RuneSelf && i >= start {
			r, size := utf8.DecodeRune(json[i:])
			to, start = append(to, json[start:i]...), i+size
			for _, unit := range utf16.AppendRune(nil, r) {
				to = fmt.Appendf(to, `\u%04x`, unit)
			}
		}
	}
	return append(to, json[start:]...)
}

func (c *crate) manifest() []byte {
	needs := map[string][]string{}
	for _, m := range c.modules {
		needs[m.feature] = slices.Clip(needs[m.feature])
		for _, d := range m.declared {
			for f := range d.uses() {
				if other := f.typ.leaf().decl.module.feature; other != m.feature && !slices.Contains(needs[m.feature], quote(other)) {
					needs[m.feature] = append(needs[m.feature], quote(other))
				}
			}
		}
	}
	p := &printer{}
	p.line(`# %s

[package]
name = %q
version = "0.1.0"
edition = "2024"

[dependencies]
base64 = "0.22"
k8s-openapi = %q
kube = { version = %q, optional = true, default-features = false, features = ["client"] }
regex-lite = "0.1"
serde = "1"
serde_json = { version = "1", features = ["float_roundtrip"] }
%s
[features]
default = [`, mark, c.options.Crate, c.options.release().k8sOpenAPI, c.options.release().kube, strings.Join(c.dependencies, ""))
	features := slices.Sorted(maps.Keys(needs))
	for _, feature := range features {
		p.line("    %q,", feature)
	}
	p.line(`]

# TryFrom to and from the types of k8s-openapi. For a built-in API, that must be set to the same version of Kubernetes.
convert = []
# The types for server-side apply, in a module named patch beside the others.
patch = []
# The traits of kube: CustomResourceExt, HasSpec, HasStatus, and those for logs, eviction, resizing and restarts.
kube = ["dep:kube"]
# The traits of kube for exec, attach, port forwarding and ephemeral containers.
ws = ["kube", "kube/ws"]
schemars = ["k8s-openapi/schemars"]

# One for each API group, and for each package of types that groups share.`)
	for _, feature := range features {
		p.line("%s = [%s]", feature, strings.Join(slices.Sorted(slices.Values(needs[feature])), ", "))
	}
	return p.Bytes()
}

func (c *crate) cargoConfig() []byte {
	version, release := int(defaultKubernetes), c.options.release()
	for _, d := range c.api.Documents {
		version = min(max(cmp.Or(d.Release, version), int(release.oldest)), int(release.newest))
	}
	return fmt.Appendf(nil, `# %s

# k8s-openapi needs a version of Kubernetes, which a library must leave to the program that uses it.
# This one counts only when cargo runs in this folder.
[env]
K8S_OPENAPI_ENABLED_VERSION = "1.%d"
`, mark, version)
}

const libraryHead = `//! Kubernetes API types for kube-rs.
//!
//! An integer's documentation states its range. A value that does not fit its type fails to decode,
//! and each struct's ` + "`validate`" + ` checks the bounds, lengths, counts, enums and patterns.
#![forbid(unsafe_code)]
#![allow(clippy::type_complexity, reason = "the types mirror a schema")]

#[macro_use]
mod macros;

#[doc(hidden)]
pub mod runtime;

pub use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
pub use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
pub use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
pub use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
pub use k8s_openapi::{ByteString, List, apimachinery};
#[doc(inline)]
pub use runtime::{Constraint, DateTime, Duration, Violation, convert};
pub use serde_json::Value;`

func (c *crate) library(definitions map[string][]*embeddedCRD) []byte {
	p := &printer{}
	p.line("// %s\n\n%s", mark, libraryHead)
	var peers []string
	for _, d := range c.decls {
		if d.replaced {
			peers = append(peers, d.target.path)
		}
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(peers))) {
		p.line("\nleaf! { %s }", path)
	}
	p.tree(c.modules, 0, "", definitions)
	return p.Bytes()
}

// tree declares modules that agree on their path up to a depth, and lie behind a feature if they all share it.
// Empty lines keep rustfmt from sorting them.
func (p *printer) tree(modules []*module, depth int, gate string, definitions map[string][]*embeddedCRD) {
	pad := strings.Repeat(" ", depth*indent)
	for start, end := 0, 0; start < len(modules); start = end {
		first, feature := modules[start], modules[start].feature
		for ; end < len(modules) && modules[end].path[depth] == first.path[depth]; end++ {
			if modules[end].feature != feature {
				feature = ""
			}
		}
		if start > 0 || depth == 0 {
			p.line("")
		}
		if feature != gate {
			p.line("%s#[cfg(feature = %q)]", pad, feature)
		}
		if len(first.path) == depth+1 {
			p.line("%spub mod %s;", pad, first.path[depth])
			continue
		}
		p.line("%spub mod %s {", pad, first.path[depth])
		if depth == 0 && definitions[first.path[0]] != nil {
			p.line("    mod crds;\n")
		}
		p.tree(modules[start:end], depth+1, feature, definitions)
		p.line("%s}", pad)
	}
}
