package generatorrules

import (
	"testing"

	"github.com/crdwright/crdwright/internal/check/lint/ruletest"
)

// The last rule needs a whole configuration, so a script of the command line covers it.
func TestFixtures(t *testing.T) {
	rules := Rules()
	ruletest.Run(t, rules[:len(rules)-1])
}
