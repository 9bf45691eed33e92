package marker

// The markers of the applyconfiguration generator.
var (
	ApplyGenerate = &Def{
		Name: "kubebuilder:ac:generate", Scope: OnPackage | OnType, Value: &Arg{Type: BoolArg}, Generator: ApplyConfig, Category: "apply",
		Help: "Whether apply configurations are written, for the package's kinds or for this one.",
	}
	ApplyPackage = &Def{
		Name: "kubebuilder:ac:output:package", Scope: OnPackage, Value: &Arg{}, Generator: ApplyConfig, Category: "apply",
		Help: "The directory of the apply configurations, relative to the package; applyconfiguration by default.",
	}

	applyConfigDefs = []*Def{ApplyGenerate, ApplyPackage}
)
