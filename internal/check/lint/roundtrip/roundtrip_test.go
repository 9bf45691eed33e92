package roundtrip

import (
	"testing"

	"github.com/crdwright/crdwright/internal/check/lint/ruletest"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, Rules()) }
