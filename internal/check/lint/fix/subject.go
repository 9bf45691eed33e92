package fix

import (
	"path/filepath"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
)

// A Subject is a package, a type or a field. It stays the same under a rename.
type Subject struct {
	Dir, Type string
	// Field counts from 1, in the order of rule.FieldsIn.
	Field int
}

type fieldNumbers map[[2]string]int

// SubjectAt returns the subject that a position is in or above.
func SubjectAt(in *rule.Input, at diag.Range) Subject {
	numbers := rule.Shared(in, func(in *rule.Input) fieldNumbers {
		numbers := fieldNumbers{}
		for _, d := range in.Types {
			for i, f := range rule.FieldsIn(d.Type()) {
				numbers[[2]string{d.Pkg.Dir, f.String()}] = i + 1
			}
		}
		return numbers
	})
	dir, name := filepath.Dir(at.Path()), in.Subject(at)
	typ, _, _ := strings.Cut(name, ".")
	return Subject{dir, typ, numbers[[2]string{dir, name}]}
}

// Admit returns as many of the candidates as pass a test together. A failed test may name some
// culprits; where it names none, they are found by bisection. The last test that passed was of the result.
func Admit[T comparable](candidates []T, test func([]T) (culprits map[T]bool, ok bool)) (admitted []T) {
	for queue := [][]T{candidates}; len(queue) > 0; {
		next := queue[0]
		queue = queue[1:]
		if len(next) == 0 {
			continue
		}
		culprits, ok := test(append(admitted[:len(admitted):len(admitted)], next...))
		var rest []T
		for _, c := range next {
			if !culprits[c] {
				rest = append(rest, c)
			}
		}
		switch half := len(next) / 2; {
		case ok:
			admitted = append(admitted, next...)
		case len(rest) < len(next):
			queue = append([][]T{rest}, queue...)
		case half > 0:
			queue = append([][]T{next[:half], next[half:]}, queue...)
		}
	}
	return admitted
}
