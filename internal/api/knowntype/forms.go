package knowntype

import "cmp"

// A Form describes to people the strings that a known type decodes.
type Form struct {
	// Name stands in for the JSON type, as "duration" does, and Noun is as in "a duration".
	Name, Noun string
	Example    string
	// advice says how to write one, where the example does not say enough.
	advice string
}

var forms = map[string]*Form{
	Duration:  {"duration", "a duration", "30s", "the units are ns, us, ms, s, m and h"},
	Quantity:  {"quantity", "a quantity", "256Mi", "write a number with a suffix such as m, k, M, Ki or Gi, or with a whole exponent of up to three digits"},
	Time:      {"time", "a time", "2006-01-02T15:04:05Z", ""},
	GoTime:    {"time", "a time", "2006-01-02T15:04:05Z", ""},
	MicroTime: {"time", "a time with microseconds", "2006-01-02T15:04:05.000000Z", ""},
	Bytes:     {"bytes", "base64 text", "aGVsbG8=", ""},
	IP:        {"string", "an IP address", "192.0.2.1", ""},
	Addr:      {"string", "an IP address", "192.0.2.1", ""},
	Prefix:    {"string", "a network", "192.0.2.0/24", ""},
}

// FormOf returns the form of a known type's strings, or nil.
func FormOf(goType string) *Form { return forms[goType] }

// Advice says how to write a value.
func (f *Form) Advice() string { return cmp.Or(f.advice, "write it as in "+f.Example) }

// OfFormat returns the known type that generators give a format of strings, or "".
func OfFormat(format string) string {
	switch format {
	case "date-time", "datetime":
		return Time
	case "byte":
		return Bytes
	}
	return ""
}
