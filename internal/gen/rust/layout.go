package rust

import "strings"

// The defaults of rustfmt.
const (
	maxWidth = 100
	indent   = 4
)

// An expr is a type expression.
type expr struct {
	name string
	args []expr
}

func (e expr) String() string {
	if len(e.args) == 0 {
		return e.name
	}
	args := make([]string, len(e.args))
	for i, arg := range e.args {
		args[i] = arg.String()
	}
	return e.name + "<" + strings.Join(args, ", ") + ">"
}

// layOut returns the lines of a field or an alias: its head, a type and a final comma or semicolon.
func layOut(head string, e expr, end string, margin int) string {
	pad := strings.Repeat(" ", margin)
	flat := e.String()
	column := margin + len(head) + 1
	sameLine, fits := e.broken(column, margin, len(end))
	if fits && sameLine == flat {
		return pad + head + " " + flat + end + "\n"
	}
	// Below a head that fills its line, rustfmt keeps no room for the end.
	nextLine, fitsBelow := e.broken(margin+indent, margin+indent, min(len(end), max(maxWidth-column, 0)))
	if fitsBelow && (!fits || nextLine == flat || strings.Count(sameLine, "\n") > strings.Count(nextLine, "\n")+1) {
		return pad + head + "\n" + pad + strings.Repeat(" ", indent) + nextLine + end + "\n"
	}
	// rustfmt leaves alone a declaration that it cannot fit.
	return pad + head + " " + sameLine + end + "\n"
}

// broken formats a type that starts in a column, with one argument a line where it is too long. It reports whether all fits.
func (e expr) broken(column, margin, after int) (string, bool) {
	flat := e.String()
	if column+len(flat)+after <= maxWidth {
		return flat, true
	}
	if len(e.args) == 0 || column+len(e.name)+after > maxWidth {
		return flat, false
	}
	text, inner := e.name+"<\n", margin+indent
	for _, arg := range e.args {
		line, fits := arg.broken(inner, inner, len(","))
		if !fits {
			return flat, false
		}
		text += strings.Repeat(" ", inner) + line + ",\n"
	}
	return text + strings.Repeat(" ", margin) + ">", true
}
