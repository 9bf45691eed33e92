package marker

// The markers of the generators conversion, defaulter and definitions. Those that start with k8s: are k8s.io/code-generator's tags.
var (
	ConversionGen = readBy(Converter, Def{
		Name: "k8s:conversion-gen", Scope: OnPackage | OnType | OnField, Value: &Arg{Type: RawArg}, Repeats: true,
		Help: "On a package, the import path of the package to convert to and from. On a type or a field, false leaves it out.",
	})
	ConversionTypes = readBy(Converter, Def{
		Name: "k8s:conversion-gen-external-types", Scope: OnPackage, Value: &Arg{Type: RawArg},
		Help: "The import path of the types to convert, if this package holds only the functions.",
	})
	ConversionFrom = readBy(Converter, Def{
		Name: "k8s:conversion-gen:explicit-from", Scope: OnType, Value: &Arg{OneOf: []string{"net/url.Values"}},
		Help: "The type also gets a conversion from the parameters of a request.",
	})
	ConversionFunc = readBy(Converter, Def{
		Name: "k8s:conversion-fn", Scope: OnFunc, Value: &Arg{OneOf: []string{"copy-only", "drop"}},
		Help: "With drop, fields of the function's types are not converted. With copy-only, an assignment may replace the call.",
	})
	Hub = readBy(Converter, Def{
		Name: "crdwright:hub", Scope: OnPackage, Value: &Arg{},
		Help: "The version that this one converts to and from: a directory beside this one, or an import path.",
	})
	ConvertsTo = readBy(Converter, Def{
		Name: "crdwright:convertsTo", Scope: OnField, Value: &Arg{},
		Help: "The name that this field has in the hub, or in the package that k8s:conversion-gen names.",
	})
	KeepInAnnotation = readBy(Converter, Def{
		Name: "crdwright:keepInAnnotation", Scope: OnField,
		Help: "A version that lacks this field carries its value in an annotation. It needs crdwright:hub.",
	})

	DefaulterGen = readBy(Defaulter, Def{
		Name: "k8s:defaulter-gen", Scope: OnPackage | OnType | OnFunc, Value: &Arg{Type: RawArg}, Repeats: true,
		Help: "On a package, the field that a type needs to get a defaulter, such as TypeMeta. On a type, true or false. " +
			"On a function, covers says that it also sets the nested defaults.",
	})
	DefaulterInput = readBy(Defaulter, Def{
		Name: "k8s:defaulter-gen-input", Scope: OnPackage, Value: &Arg{Type: RawArg},
		Help: "The import path of the types to default, if this package holds only the functions.",
	})

	OpenAPIGen = readBy(Definitions, Def{
		Name: "k8s:openapi-gen", Scope: OnPackage | OnType | OnField, Value: &Arg{Type: RawArg}, Repeats: true,
		Help: "Whether a package, a type or a field is in the OpenAPI definitions: true or false. Or an extension, as in x-kubernetes-name:value.",
	})
	ModelPackage = readBy(Definitions, Def{
		Name: "k8s:openapi-model-package", Scope: OnPackage | OnType, Value: &Arg{Type: RawArg},
		Help: "What the names of the definitions start with, in place of the import path. The types get the method OpenAPIModelName.",
	})

	schemeDefs = []*Def{
		ConversionGen, ConversionTypes, ConversionFrom, ConversionFunc, Hub, ConvertsTo, KeepInAnnotation,
		DefaulterGen, DefaulterInput, OpenAPIGen, ModelPackage,
	}
)

func readBy(generator Generator, d Def) *Def {
	d.Generator, d.Category = generator, string(generator)
	return &d
}

// Says reports whether an effective marker with a definition has a value.
func (s Set) Says(d *Def, value string) bool {
	for m := range s.All(d) {
		if m.Value.Text == value {
			return true
		}
	}
	return false
}
