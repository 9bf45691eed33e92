package schema

// KnownByPattern returns the known type to which crdwright or controller-gen gives a pattern, or "".
// It lets a reader of CRDs tell a Quantity from any other int-or-string.
func KnownByPattern(pattern string) string {
	switch pattern {
	case quantityPattern, peerQuantity:
		return Quantity
	case durationPattern:
		return Duration
	case microTimePattern:
		return MicroTime
	}
	return ""
}
