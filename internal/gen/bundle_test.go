package gen

import "testing"

func TestBundle(t *testing.T) {
	for name, c := range map[string]struct{ first, second, want string }{
		"no header":           {"---\na: 1\n", "---\nb: 1\n", "---\na: 1\n---\nb: 1\n"},
		"one header":          {"# h\r\n\r\n---\na: 1\n", "# h\r\n\r\n---\nb: 1\n", "# h\r\n\r\n---\na: 1\n---\nb: 1\n"},
		"two headers":         {"# h\n---\na: 1\n", "# i\n---\nb: 1\n", "# h\n---\na: 1\n# i\n---\nb: 1\n"},
		"a header that joins": {"# h---\na: 1\n", "# h---\nb: 1\n", "# h\n---\na: 1\n---\nb: 1\n"},
	} {
		if got := string(Bundle([][]byte{[]byte(c.first), []byte(c.second)})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
