package fromgo

// A dialect holds the decisions about kinds in which the default differs from controller-gen. Those about schemas are in package derive.
type dialect struct {
	// needsOwnMeta gives no CRD to a root object that has TypeMeta and ObjectMeta only through an embedded base.
	needsOwnMeta bool
	// sharesImports gives a kind the versions in packages that any earlier kind of the run has imported,
	// and not only a kind of its own packages.
	sharesImports bool
}

func dialectOf(options Options) dialect {
	return dialect{needsOwnMeta: options.Compat, sharesImports: options.Compat}
}
