package regex

import (
	"errors"
	"regexp"
	"testing"
)

func TestECMAScript(t *testing.T) {
	for pattern, want := range map[string]string{
		`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`: `^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`,
		`\A.+\z`:                          `^[^\n]+$`,
		`(?i)ok`:                          "[Oo][Kk\u212a]",
		`(?P<n>[[:digit:]]{2,})\_`:        `([0-9]{2,})_`,
		`[^\s&-]`:                         `[^\x09-\x0a\x0c-\x0d \x26\-]`,
		`a{,2}]`:                          `a\{,2\}\]`,
		`^*\Q.\E`:                         `(^)*\.`,
		`[\x{d800}-\x{dfff}]`:             `[^\s\S]`,
	} {
		if got, err := ECMAScript(pattern); got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", pattern, got, err, want)
		}
	}
	if _, err := ECMAScript(`(?m)^a$`); !errors.Is(err, ErrLineAnchor) {
		t.Errorf("a line anchor gives %v", err)
	}
	if _, err := Rust(`(?=a)`); err == nil {
		t.Error("a lookahead gives no error")
	}
}

// FuzzRewrite holds that Go reads a rewritten pattern as it does the original. The end-to-end tests ask the other engines.
func FuzzRewrite(f *testing.F) {
	for _, pattern := range []string{`(?i)a[b-d]ſ|x*`, `(?m)^\pL$`, `(?s).\b[^\x00-a]`, `(|a)+?\W{1,2}`, `[\D\x{10ffff}]\B`} {
		for _, text := range []string{"", "ABs", "1\né\n", "\nb", "aa--"} {
			f.Add(pattern, text)
		}
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		original, err := regexp.Compile(pattern)
		if err != nil || len(pattern) > 200 {
			return
		}
		rewritten, err := Rust(pattern)
		if err != nil {
			t.Fatal(err)
		}
		if got := regexp.MustCompile(rewritten).MatchString(text); got != original.MatchString(text) {
			t.Errorf("%s became %s, which gives %t for %q", pattern, rewritten, got, text)
		}
	})
}
