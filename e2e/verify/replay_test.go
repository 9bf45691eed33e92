package verify

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	poisonv1 "corpus.test/poison/api/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdwright/crdwright/e2e/harness"
	choosyv1 "github.com/crdwright/crdwright/e2e/verify/testdata/choosy/v1"
)

// listKind makes the test binary a client that decodes a list from standard input. As a process it may panic or hang.
const listKind = "CRDWRIGHT_TEST_LIST_KIND"

type list[T any] struct {
	Items []T `json:"items"`
}

func decodeList(kind string) int {
	data, err := io.ReadAll(os.Stdin)
	if err == nil {
		into := map[string]any{"Poison": &list[poisonv1.Poison]{}, "Rollout": &list[choosyv1.Rollout]{}}[kind]
		fmt.Println("decoding")
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// typedList lists a collection into Go types, and returns the problem that this meets, as verify names it, or "".
func typedList(t *testing.T, collection, kind string, limit time.Duration) string {
	t.Helper()
	answer, err := harness.SharedServer(t).Do(http.MethodGet, collection, "")
	if err != nil {
		t.Fatal(err)
	}
	client := exec.CommandContext(t.Context(), os.Args[0])
	client.Env, client.Stdin = append(os.Environ(), listKind+"="+kind), strings.NewReader(answer)
	var stderr strings.Builder
	client.Stderr = &stderr
	stdout, err := client.StdoutPipe()
	if err == nil {
		err = client.Start()
	}
	if err == nil {
		// The limit is for decoding alone: on a busy machine, starting may take as long.
		_, err = fmt.Fscanln(stdout, new(string))
	}
	if err != nil {
		t.Fatalf("the client did not start: %v", err)
	}
	// The kill fails only if the client has just ended.
	timer := time.AfterFunc(limit, func() { _ = client.Process.Kill() })
	err = client.Wait()
	switch {
	case !timer.Stop():
		return "hang"
	case strings.Contains(stderr.String(), "panic: "):
		return "panic"
	case err != nil:
		return "undecodable"
	}
	return ""
}

// replay stores each poison example on a real server, alone, and wants a typed list to fail as the finding says.
func replay(t *testing.T, crd string, r report) {
	server := harness.SharedServer(t)
	collection := server.InstallCRD(t, crd)
	if problem := typedList(t, collection, r.Findings[0].Examples[0].Kind, time.Minute); problem != "" {
		t.Fatalf("an empty list has the problem %q", problem)
	}
	for _, f := range r.Findings {
		if !f.isPoison() {
			continue
		}
		limit := time.Minute
		if f.Name == "hang" {
			limit = 3 * time.Second
		}
		for _, e := range f.Examples {
			_, err := server.Do(http.MethodPost, collection, string(e.Manifest))
			if err == nil && e.ViaStatus {
				_, err = server.Do(http.MethodPatch, collection+"/example/status", string(e.Manifest))
			}
			if err != nil {
				t.Fatalf("%s %s is not stored: %v", e.Path, e.Value, err)
			}
			if got := typedList(t, collection, e.Kind, limit); got != f.Name {
				t.Errorf("%s %s: a typed list has the problem %q, want %q", e.Path, e.Value, got, f.Name)
			}
			if _, err := server.Do(http.MethodDelete, collection+"/example", ""); err != nil {
				t.Fatal(err)
			}
		}
	}
}
