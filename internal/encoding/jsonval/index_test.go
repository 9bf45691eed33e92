package jsonval

import (
	"fmt"
	"testing"
)

func TestAnIndexFindsWhatASearchFinds(t *testing.T) {
	var x Index
	for _, width := range []int{1, wide, wide + 1, 200} {
		var members []Member
		for i := range width {
			members = append(members, Member{Key: fmt.Sprint("k", i), Value: List(Str(fmt.Sprint(width, i)))})
		}
		v := Obj(append(members, Member{Key: "k0", Value: Str("second")})...)
		for i := range width {
			if got, _ := x.Find(v, fmt.Sprint("k", i), "0"); got.Text != fmt.Sprint(width, i) {
				t.Errorf("member %d of %d: got %s", i, width, got)
			}
		}
		for _, path := range [][]string{{"k"}, {"second"}, {"k0", "1"}, {"k0", "-1"}, {"0"}} {
			if got, ok := x.Find(v, path...); ok {
				t.Errorf("%v among %d: got %s", path, width, got)
			}
		}
	}
}

func TestKeyOfTakesTheFirstKeyOrValue(t *testing.T) {
	var x Index
	v := Obj(Member{Key: "a", Value: Str("b")}, Member{Key: "b", Value: Str("c")}, Member{Key: "d", Value: Str("c")})
	for text, want := range map[string]string{"a": "a", "b": "a", "c": "b", "d": "d", "e": ""} {
		if got, ok := x.KeyOf(v, text); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %q, %v, want %q", text, got, ok, want)
		}
	}
}
