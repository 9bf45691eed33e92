// Package rule is what a lint rule is, and what it sees: the model, and no driver.
package rule

import (
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/outline"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A Rule is one check with its documentation, which "explain" and the rule reference both print.
type Rule struct {
	Name string
	// Summary is one sentence that says what the rule asks for.
	Summary string
	// Reason says what goes wrong otherwise. It is plain Markdown.
	Reason string
	// Fix says what its fix does, safe or not; it is "" if the rule offers no edits.
	Fix string
	// Default is set if the rule runs unless it is disabled, as every rule for bugs does.
	Default bool
	// Bug is set if each finding is something that will fail or lose data. Any other rule is a convention.
	Bug   bool
	Check Check
}

// Category returns "bug" or "convention".
func (r *Rule) Category() string {
	if r.Bug {
		return "bug"
	}
	return "convention"
}

// A Check is a rule's code, before it has its options. Plain and With make one.
type Check struct {
	defaults  func() any
	configure func(layers []config.Node, diags *diag.List) func(*Pass)
}

// Plain returns the check of a rule that has no options.
func Plain(run func(*Pass)) Check {
	return Check{configure: func(layers []config.Node, diags *diag.List) func(*Pass) {
		for _, options := range layers {
			for _, e := range options.Entries() {
				diags.Add(e.Key.UnknownKey().WithHint("this rule has no options"))
			}
		}
		return run
	}}
}

// A Validator is an options struct that refuses values which their types admit. Validate may also normalise them.
type Validator interface{ Validate(diags *diag.List) }

// With returns the check of a rule whose options are the struct O, tagged as package config describes.
// Options that the user leaves out keep their value in defaults.
func With[O any](defaults O, run func(*Pass, *O)) Check {
	return Check{
		defaults: func() any { return new(defaults) },
		configure: func(layers []config.Node, diags *diag.List) func(*Pass) {
			options := new(defaults)
			for _, node := range layers {
				node.Decode(options, diags)
			}
			if v, ok := any(options).(Validator); ok {
				v.Validate(diags)
			}
			return func(p *Pass) { run(p, options) }
		},
	}
}

// Defaults returns a pointer to the rule's default options, or nil if it has none.
func (c Check) Defaults() any {
	if c.defaults == nil {
		return nil
	}
	return c.defaults()
}

// Configure reads the rule's options, each layer over those before it, and returns a function that runs it and returns its findings.
func (r *Rule) Configure(diags *diag.List, layers ...config.Node) func(*Input) []diag.Diagnostic {
	run := r.Check.configure(layers, diags)
	return func(in *Input) []diag.Diagnostic {
		p := &Pass{Input: in, rule: r}
		run(p)
		return p.found.Sorted()
	}
}

// A Pass is one run of one rule. Rules run side by side, on one Input.
type Pass struct {
	*Input
	rule  *Rule
	found diag.List
}

// Report adds findings. It gives each the rule's name.
// The edits of one finding are applied together or not at all. They use "\n", and need not be formatted.
func (p *Pass) Report(ds ...diag.Diagnostic) {
	for _, d := range ds {
		if slices.ContainsFunc(d.Edits, func(e diag.Edit) bool { return !outline.IsGo(e.Range) }) {
			d.Edits = nil
		}
		d.Name = p.rule.Name
		p.found.Add(d)
	}
}

// Finding returns a finding for Report. Its message should name the Type.Field that it is about.
func Finding(at diag.Range, format string, args ...any) diag.Diagnostic {
	return diag.Diagnostic{Range: at, Severity: diag.Warning, Message: fmt.Sprintf(format, args...)}
}

// Fixed returns d with more edits.
func Fixed(d diag.Diagnostic, edits ...diag.Edit) diag.Diagnostic {
	d.Edits = append(d.Edits[:len(d.Edits):len(d.Edits)], edits...)
	return d
}
