package runtime

import "testing"

func TestOnlyAZeroValueIsDefaulted(t *testing.T) {
	var absent, empty = []int(nil), []int{}
	setDefaultFromJSON(&absent, "[7]")
	setDefaultFromJSON(&empty, "[7]")
	if len(absent) != 1 || absent[0] != 7 || len(empty) != 0 {
		t.Errorf("an absent list becomes %v, and an empty one %v", absent, empty)
	}
}
