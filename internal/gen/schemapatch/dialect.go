package schemapatch

import "github.com/crdwright/crdwright/internal/gen"

// A dialect holds all that --compat changes in this generator.
type dialect struct {
	// firstDocumentOnly drops all other documents of a file.
	firstDocumentOnly bool
	// keepsCRLF hands CRLF to the parser, which takes one after a comment for a blank line.
	keepsCRLF bool
	// dropsComments loses the comments inside a schema that is replaced.
	dropsComments bool
	// bareBooleans leaves strings such as "on" and "y" without quotes.
	bareBooleans bool
	// dropsSchemas removes the schema of a version that no named package declares.
	dropsSchemas bool
}

func dialectOf(r gen.Request) dialect {
	return dialect{firstDocumentOnly: r.Compat, keepsCRLF: r.Compat, dropsComments: r.Compat, bareBooleans: r.Compat, dropsSchemas: r.Compat}
}
