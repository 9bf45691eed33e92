package diff

import (
	"fmt"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/diag"
)

// A change is a difference and its verdict, apart from where it occurs.
type change struct {
	name          string
	verdict       Verdict
	affects       []Party
	message, hint string
	// keyword and index lead to what changed in the new schema.
	keyword string
	index   int
	// field is set if the change is to be shown at this member of the object.
	field string
	// isGeneral is set if the message gives the whole cause, wherever the change occurs.
	isGeneral bool
	// queries are ways to find an example. One makes an undecided change breaking.
	queries []*exampleQuery
}

func breaking(name string, affects []Party, format string, args ...any) *change {
	return &change{name: name, verdict: Breaking, affects: affects, message: fmt.Sprintf(format, args...)}
}

// safe returns a harmless change. Its message must hold the argument, and affects names those who should take note.
func safe(name string, affects []Party, format string, args ...any) *change {
	return &change{name: name, verdict: Safe, affects: affects, message: fmt.Sprintf(format, args...)}
}

func (c *change) withHint(format string, args ...any) *change {
	c.hint = fmt.Sprintf(format, args...)
	return c
}

func (c *change) at(keyword string, index int) *change {
	c.keyword, c.index = keyword, index
	return c
}

func (c *change) with(queries ...*exampleQuery) *change {
	c.queries = append(c.queries, queries...)
	return c
}

// unproven makes the verdict depend on an example.
func (c *change) unproven() *change {
	c.verdict = Undecided
	return c
}

// An occurrence is a change at one place.
type occurrence struct {
	*change
	Place
	at diag.Range
	// cause is equal for the occurrences of one finding.
	cause  string
	waiver Waiver
	// versionNames are the versions that a change to a whole kind reaches.
	versionNames []string
	goField      string
	// version and trail are set for a change in a schema. The trail ends at the value that the queries are about.
	version *versionPair
	trail   compare.Trail
}
