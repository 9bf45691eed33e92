package v2

// Hub marks the version to and from which the others convert.
func (*Backup) Hub() {}
