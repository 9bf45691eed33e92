package conventions

import (
	"regexp"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A policy says what a rule does about one kind of violation.
type policy string

const (
	suggestFix policy = "SuggestFix"
	warn       policy = "Warn"
	ignore     policy = "Ignore"
	forbid     policy = "Forbid"
)

// report reports a finding with its edits, without them, or not at all.
func (pol policy) report(p *rule.Pass, d diag.Diagnostic, edits ...diag.Edit) {
	if pol != ignore {
		p.Report(rule.Fixed(d, pol.permit(edits)...))
	}
}

// permit returns the edits if the policy wants fixes.
func (pol policy) permit(edits []diag.Edit) []diag.Edit {
	if pol == warn || pol == ignore {
		return nil
	}
	return edits
}

func badOption(at diag.Range, format string, args ...any) diag.Diagnostic {
	return diag.Errorf(at, "config", format, args...)
}

// compile returns nil if an option is no regular expression.
func compile(pattern config.Text, diags *diag.List) *regexp.Regexp {
	re, err := regexp.Compile(pattern.Value)
	if err != nil {
		diags.Add(badOption(pattern.At, "%v", err).WithHint("write a regular expression in Go's syntax"))
	}
	return re
}

// A nameSet refuses a name that a list of options gives twice.
type nameSet map[string]bool

func (s nameSet) add(name string, at diag.Range, diags *diag.List) {
	if s[name] {
		diags.Add(badOption(at, "%s is given twice", name).WithHint("keep one of them"))
	}
	s[name] = true
}
