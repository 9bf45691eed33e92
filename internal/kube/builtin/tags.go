package builtin

import (
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/kube"
)

// A Tag is what a comment in k8s.io/api says of a field, in the versions from First to Last.
type Tag struct {
	First, Last kube.Version
	// Name is enum, format, maxItems or maxLength. The value of an enum is a list in JSON, where "" is the unset field.
	Field, Name, Value string
}

var tags = sync.OnceValue(func() map[string][]Tag {
	table := map[string][]Tag{}
	text, _ := data.ReadFile("data/tags.tsv")
	for line := range strings.Lines(string(text)) {
		if row := strings.Split(strings.TrimSpace(line), "\t"); line[0] != '#' {
			table[row[2]] = append(table[row[2]], Tag{minor(row[0]), minor(row[1]), row[3], row[4], row[5]})
		}
	}
	return table
})

func minor(text string) kube.Version {
	n, _ := strconv.Atoi(text)
	return kube.Version(n)
}

// Tags returns the tags on the fields of a type, which is named as in core.v1.Container.
func Tags(typeName string) []Tag { return tags()[typeName] }
