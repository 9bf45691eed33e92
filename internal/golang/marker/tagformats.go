package marker

// A TagFormat is a value of "+k8s:format", in terms that every supported API server checks.
type TagFormat struct {
	// Patterns must all match.
	Patterns []string
	// MaxLength is 0 if the format sets none.
	MaxLength int64
	// Condition is a CEL expression for what the patterns cannot say, with %[1]s for the string. It may be "".
	Condition string
}

const (
	dnsLabel      = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	dnsName       = dnsLabel + `(\.` + dnsLabel + `)*`
	caselessLabel = `[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?`
	labelName     = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`
	labelPrefix   = `^[^/]{1,253}(/|$)`
)

// TagFormats follows k8s.io/apimachinery/pkg/api/validate.
var TagFormats = map[string]TagFormat{
	"k8s-short-name":         {Patterns: []string{`^` + dnsLabel + `$`}, MaxLength: 63},
	"k8s-long-name":          {Patterns: []string{`^` + dnsName + `$`}, MaxLength: 253},
	"k8s-long-name-caseless": {Patterns: []string{`^` + caselessLabel + `(\.` + caselessLabel + `)*$`}, MaxLength: 253},
	"k8s-label-key":          {Patterns: []string{`^(` + dnsName + `/)?` + labelName + `$`, labelPrefix}, MaxLength: 317},
	"k8s-prefixed-label-key": {Patterns: []string{`^` + dnsName + `/` + labelName + `$`, labelPrefix}, MaxLength: 317},
	"k8s-label-value":        {Patterns: []string{`^(` + labelName + `)?$`}, MaxLength: 63},
	"k8s-path-segment-name":  {Patterns: []string{`^(\.?[^./%][^/%]*|\.\.[^/%]+)?$`}},
	"k8s-uuid":               {Patterns: []string{`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`}, MaxLength: 36},
	"k8s-resource-pool-name": {Patterns: []string{`^` + dnsLabel + `([./]` + dnsLabel + `)*$`}, MaxLength: 253},
	"k8s-resource-fully-qualified-name": {
		Patterns: []string{`^` + dnsName + `/[A-Za-z_][A-Za-z0-9_]{0,31}$`, `^[^/]{1,63}/`}, MaxLength: 96,
	},
	"k8s-extended-resource-name": {
		Patterns: []string{`^` + dnsName + `/` + labelName + `$`, `^[^/]{1,244}/`}, MaxLength: 308,
		Condition: `!%[1]s.contains('kubernetes.io/') && !%[1]s.startsWith('requests.')`,
	},
}
