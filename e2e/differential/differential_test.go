// Package differential compares crdwright with controller-gen on generated APIs.
package differential

import (
	"flag"
	"fmt"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 4, "how many APIs to generate")
	keep      = flag.String("keep", "", "a directory that receives the source of each API that fails")
)

const kinds = 60

var options = []string{
	"", ",generateEmbeddedObjectMeta=true", ",maxDescLen=30", ",ignoreUnexportedFields=true,maxDescLen=0",
}

func TestGeneratedAPIs(t *testing.T) {
	peer, product := harness.ControllerGen(t), harness.Crdwright(t)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			source := harness.Files(generate(seed, kinds))
			t.Cleanup(func() {
				if t.Failed() && *keep != "" {
					source.Write(t, fmt.Sprint(*keep, "/", seed))
				}
			})
			dir := harness.TempModule(t, source)
			args := []string{"crd:allowDangerousTypes=true" + options[seed%uint64(len(options))], "paths=./api/..."}
			want, _ := peer.In(dir, args...).Generate(t)
			if len(want) != kinds {
				t.Fatalf("controller-gen wrote %d CRDs, want %d", len(want), kinds)
			}
			got, _ := product.In(dir, "--compat").With(args...).Generate(t)
			if diff := harness.Diff(want, got); diff != "" {
				t.Errorf("--compat differs from controller-gen:\n%s", diff)
			}
			// What passes with controller-gen passes by default too.
			if sound, _ := product.In(dir, args...).Generate(t); len(sound) != kinds {
				t.Errorf("the default mode wrote %d CRDs, want %d", len(sound), kinds)
			}
		})
	}
}
