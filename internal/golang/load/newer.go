package load

import (
	"go/scanner"
	"go/token"
	"go/version"
	"runtime"
	"slices"
	"strings"
)

// ownGo is the release of Go whose parser is linked in, such as "go1.26".
var ownGo = language(runtime.Version())

// language returns the release in a version of a toolchain, or "".
func language(toolchain string) string {
	release, _, _ := strings.Cut(toolchain, " ")
	return version.Lang(release)
}

// newerGo returns the release of the go command if it may accept syntax that the linked parser does not know, or else "".
func (l *loader) newerGo() string {
	if release := language(l.finder.Env.GOVERSION); ownGo != "" && version.Compare(release, ownGo) > 0 {
		return release
	}
	return ""
}

// A lexeme is a token at a range of bytes, inside a number of brackets.
type lexeme struct {
	token.Token
	start, end, depth int
}

// withoutCodeAt returns text with spaces in place of the function or variable that holds an offset,
// since that has no bearing on a type. Comments and positions stay. A function whose signature is sound loses only its body.
func withoutCodeAt(text []byte, offset int) []byte {
	out := slices.Clone(text)
	holds := func(part []lexeme) bool {
		return len(part) > 0 && part[0].start <= offset && offset <= part[len(part)-1].end
	}
	for _, decl := range topLevel(text) {
		if kind := decl[0].Token; kind != token.FUNC && kind != token.VAR || !holds(decl) {
			continue
		}
		if body := bodyOf(decl); body > 0 && !holds(decl[:body]) {
			decl = decl[body+1 : len(decl)-1]
		}
		for _, l := range decl {
			for i := l.start; i < l.end; i++ {
				if out[i] != '\n' {
					out[i] = ' '
				}
			}
		}
	}
	return out
}

// bodyOf returns the index of the brace that opens a function's body, or -1.
func bodyOf(decl []lexeme) int {
	if decl[0].Token != token.FUNC || decl[len(decl)-1].Token != token.RBRACE {
		return -1
	}
	for i, l := range slices.Backward(decl) {
		if l.Token == token.LBRACE && l.depth == 0 {
			return i
		}
	}
	return -1
}

// topLevel splits a file into its declarations, without comments. It leaves out one whose brackets do not close.
func topLevel(text []byte) (decls [][]lexeme) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, text, nil, 0)
	var decl []lexeme
	for depth := 0; ; {
		pos, tok, literal := s.Scan()
		switch tok {
		case token.EOF:
			return decls
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		case token.SEMICOLON:
			if depth == 0 && len(decl) > 0 {
				decls, decl = append(decls, decl), nil
			}
			if depth == 0 || literal == "\n" {
				continue
			}
		}
		start, size := file.Offset(pos), len(literal)
		if size == 0 {
			size = len(tok.String())
		} else if literal[0] == '`' {
			// The scanner drops the carriage returns in a raw string.
			size = slices.Index(text[start+1:], '`') + 2
		}
		decl = append(decl, lexeme{tok, start, min(start+size, len(text)), depth})
		if tok == token.LPAREN || tok == token.LBRACK || tok == token.LBRACE {
			depth++
		}
	}
}
