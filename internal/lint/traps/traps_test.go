package traps

import (
	"testing"

	"github.com/crdwright/crdwright/internal/lint/ruletest"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, Rules()) }
