package golangci

import (
	"os"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint"
)

// buildTags returns those of the golangci-lint process that the plugin is part of, which does not hand them over.
func buildTags(module string) []string {
	var file string
	if files := append(flagValues(os.Args, "-c"), flagValues(os.Args, "--config")...); len(files) > 0 {
		file = files[len(files)-1]
	}
	tags := lint.GolangciBuildTags(module, file)
	for _, list := range flagValues(os.Args, "--build-tags") {
		tags = append(tags, strings.Split(list, ",")...)
	}
	return tags
}

// flagValues returns the values of a flag, given as "NAME VALUE" or "NAME=VALUE".
func flagValues(args []string, name string) (values []string) {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			values = append(values, value)
		} else if arg == name && i+1 < len(args) {
			values = append(values, args[i+1])
		}
	}
	return values
}
