package cli_test

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crdwright/crdwright/internal/cli"
	"github.com/crdwright/crdwright/internal/testmod"
)

func TestWatchRunsOnEachSave(t *testing.T) {
	t.Parallel()
	spec := func(goType string) string { return specFile("v1", "", goType, "") }
	dir := testmod.FromFiles(t, map[string]string{
		"crdwright.yaml": "generate: [{generator: object}, {generator: crd}]\n", "api/v1/widget.go": testmod.Widget, "api/v1/spec.go": spec("int32"),
	})
	from, to := io.Pipe()
	stop, code := make(chan struct{}), make(chan int)
	go func() {
		code <- cli.Run(cli.Env{Dir: dir, Stdout: to, Stderr: to, Getenv: func(string) string { return "" }, Stop: stop}, []string{"generate", "--watch"})
	}()
	defer time.AfterFunc(time.Minute, func() { _ = to.Close() }).Stop()
	lines := bufio.NewScanner(from)
	for _, step := range []struct {
		save map[string]string
		want []string
	}{
		{nil, []string{"wrote api/v1/zz_generated.deepcopy.go", "0 errors"}},
		// That this is the next run shows that the watcher has not taken its own files for a change.
		{map[string]string{"api/v1/spec.go": spec("chan int")}, []string{"api/v1/spec.go has changed", "api/v1/spec.go:9:2: error:", "2 errors"}},
		{map[string]string{"api/v1/spec.go": spec("int64")}, []string{"wrote config/crd/example.com_widgets.yaml", "0 errors"}},
		{map[string]string{"api/b/v1/all.go": strings.ReplaceAll(testmod.Widget, "Widget", "Gadget") + "type GadgetSpec struct{}\n"}, []string{"example.com_gadgets.yaml"}},
		{map[string]string{"crdwright.yaml": "generate: [{generator: crd, out: crds}]\n"}, []string{"crdwright.yaml has changed", "wrote crds/"}},
	} {
		testmod.Write(t, dir, step.save)
		var run string
		// A save that has emptied the file may be seen before it has filled it.
		for isMissing := true; isMissing && lines.Scan(); {
			run += lines.Text() + "\n"
			isMissing = !strings.HasSuffix(run, "watching for changes\n") || slices.ContainsFunc(step.want, func(want string) bool { return !strings.Contains(run, want) })
		}
		if !strings.HasSuffix(run, "watching for changes\n") || !strings.Contains(run, step.want[len(step.want)-1]) || strings.Contains(run, "zz_generated.deepcopy.go has changed") {
			t.Fatalf("want %q, got:\n%s", step.want, run)
		}
	}
	close(stop)
	go func() { _, _ = io.Copy(io.Discard, from) }()
	if got := <-code; got != 0 {
		t.Errorf("exit %d", got)
	}
}
