package knowntype

// The API server quotes a pattern when it rejects a value, and the exact patterns of these types are too long to read.
// A brief pattern admits all that the exact one does, and rejects the usual mistakes. It opens with words that match nothing.
const (
	briefDuration = `^(a duration such as 30s){0}[+-]?(0|([\d.]+([hms]|[mnuµμ]s))+)$`
	briefAddress  = `^(an IP address such as 192.0.2.1){0}(` + ipv4 + `)?$|:`
	briefPrefix   = `^(a network such as 192.0.2.0/24){0}(` + ipv4 + `/(3[0-2]|[12]?\d))?$|:.*/`
)

// Brief returns the pattern that the API server should quote in place of a known type's exact one, or "".
func Brief(exact string) string {
	switch OfPattern(exact) {
	case Duration:
		return briefDuration
	case IP, Addr:
		return briefAddress
	case Prefix:
		return briefPrefix
	}
	return ""
}
