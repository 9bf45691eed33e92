package client

import "testing"

func TestGoPluralIsClientGens(t *testing.T) {
	for kind, want := range map[string]string{
		"Gateway": "Gateways", "Policy": "Policies", "Index": "Indexes", "Settings": "Settingses", "Batch": "Batches",
		"Path": "Paths", "Shelf": "Shelves", "Knife": "Knives", "Person": "Persons", "X": "X", "TLS": "TLSs",
	} {
		if got := goPlural(kind); got != want {
			t.Errorf("goPlural(%s) = %s, want %s", kind, got, want)
		}
	}
}
