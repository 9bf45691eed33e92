package conversion

import (
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// writeFromParameters converts the parameters of a request to a struct of options, each to the field that has its name in JSON.
func (c *converter) writeFromParameters(d *model.Decl) {
	url := c.run.Import(c.Pkg, "net/url", d.Markers.First(marker.ConversionFrom).At)
	if url == nil {
		return
	}
	parameters := url.Lookup("Values").Named()
	values := parameters.Underlying().Elem
	var steps []func()
	var unmatched []*model.Field
	for _, f := range d.Named().Underlying().Fields {
		if f.JSON.Skip || !f.JSON.HasName() || !c.canUse(f) {
			continue
		}
		at := site{in: "values", out: companion.Expr("*out").Field(f.Name), field: f, partner: f}
		convert := c.plan(values, f.Type(), nil)
		if convert == nil {
			convert, at.in = c.plan(values.Elem, f.Type(), nil), "values[0]"
		}
		if convert == nil {
			unmatched = append(unmatched, f)
			continue
		}
		steps = append(steps, func() {
			c.Linef("if values := (*in)[%q]; len(values) > 0 {", f.Key())
			convert(at)
			c.Linef("} else {\n%s = %s{}.%s\n}", at.out, c.Type(d.Named()), f.Name)
		})
	}
	p := c.addPair(parameters, d.Named(), true)
	c.writeFunctions(p, nil, func() {
		for _, write := range steps {
			write()
		}
	})
	for _, f := range unmatched {
		if p.handWritten == nil {
			c.run.Diags.Add(c.run.Errorf(c.place(f), "a parameter cannot be converted to %s, of type %s", fieldName(f), typeName(f.Type())).
				WithHint("in package %s, write\n%s", c.Pkg.Name, c.signature(functionName(values, f.Type()), values, f.Type())))
		}
	}
}
