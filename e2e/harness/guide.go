package harness

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// FollowGuide applies the nth diff block of docs/guides/from-controller-gen.md, counted from 0, to the text of a Makefile.
func FollowGuide(t testing.TB, n int, makefile string) string {
	t.Helper()
	guide, err := os.ReadFile(Root(t, "docs", "guides", "from-controller-gen.md"))
	must(t, err)
	blocks := regexp.MustCompile("(?s)```diff\n(.*?)```").FindAllStringSubmatch(string(guide), -1)
	if n >= len(blocks) {
		t.Fatalf("the guide has only %d diff blocks", len(blocks))
	}
	for edit := range strings.SplitSeq(blocks[n][1], "\n\n") {
		sides := map[byte]string{}
		for line := range strings.Lines(edit) {
			sides[line[0]] += strings.TrimSuffix(line[1:], "\n") + "\n"
		}
		if strings.Count(makefile, sides['-']) != 1 {
			t.Fatalf("the guide removes lines that the Makefile does not have exactly once:\n%s", sides['-'])
		}
		makefile = strings.Replace(makefile, sides['-'], sides['+'], 1)
	}
	return makefile
}
