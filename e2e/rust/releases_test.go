package rust

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestOlderLibraries checks a program with built-in and custom types beside each older kube. Each takes minutes to compile.
func TestOlderLibraries(t *testing.T) {
	harness.AllLibraries(t)
	cache, err := os.UserCacheDir()
	check(t, err)
	for _, release := range []struct{ kube, k8sOpenAPI string }{{"4", "0.28"}, {"3", "0.27"}} {
		t.Run(release.kube, func(t *testing.T) {
			w := &workspace{dir: t.TempDir(), target: filepath.Join(cache, "crdwright", "cargo-target")}
			harness.Crdwright(t).In(harness.Root(t), "rust", "--kube", release.kube, "--out", filepath.Join(w.dir, "api"),
				"--derive", "Eq,Hash,Ord",
				"--groups", "core,apps,odd.example.com", "--from", swagger(t), "e2e/rust/testdata/odd/crd.yaml").MustRun(t)
			harness.Files{
				"Cargo.toml": fmt.Sprintf(`[package]
name = "older"
edition = "2024"

[dependencies]
api = { path = "api", features = ["convert", "patch", "schemars", "ws"] }
k8s-openapi = { version = %q, features = ["v1_34"] }
kube = { version = %q, default-features = false }

[profile.dev]
debug = 0
incremental = false
`, release.k8sOpenAPI, release.kube),
				"src/main.rs": `fn fits<K: kube::Resource + kube::CustomResourceExt + kube::core::object::HasSpec>() {}

fn main() {
    fits::<api::odd_example_com::v1::Odd>();
}
`,
			}.Write(t, w.dir)
			w.cargo("check").MustRun(t)
		})
	}
}
