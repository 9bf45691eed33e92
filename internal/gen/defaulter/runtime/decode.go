// Package runtime holds a function that is copied into the generated defaulters. Nothing imports it: it is a package so that the function is compiled.
package runtime

import (
	"encoding/json"
	"reflect"
)

// setDefaultFromJSON sets a field that has its zero value. The text was validated when this file was generated.
func setDefaultFromJSON[T any](field *T, text string) {
	if reflect.ValueOf(field).Elem().IsZero() {
		if err := json.Unmarshal([]byte(text), field); err != nil {
			panic(err)
		}
	}
}
