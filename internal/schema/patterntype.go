package schema

// TypeOfPattern returns the known type whose strings a pattern of crdwright's, or of
// controller-gen's, describes. It returns "" for any other pattern.
func TypeOfPattern(pattern string) string {
	switch pattern {
	case quantityPattern, peerQuantity:
		return Quantity
	case durationPattern:
		return Duration
	case timePattern:
		return Time
	case microTimePattern:
		return MicroTime
	case base64Pattern:
		return Bytes
	case ipPattern():
		return IP
	case addrPattern():
		return Addr
	case prefixPattern():
		return Prefix
	}
	return ""
}
