package roundtrip

import (
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

type level int

func (level) MarshalJSON() ([]byte, error)  { return []byte(`"low"`), nil }
func (l *level) UnmarshalJSON([]byte) error { *l = 1; return nil }

type holder[T any] struct {
	F T `json:"f"`
}

// The rule's reasons are those of the real converter.
func TestConverterDiffersFromJSON(t *testing.T) {
	for _, c := range []struct {
		object  any
		differs bool
	}{
		{&struct {
			F int `json:"f,string"`
		}{1}, true},
		{&struct {
			F int `json:"f"`
			_ int
		}{F: 1}, true},
		{&holder[net.IP]{net.IPv4(1, 2, 3, 4)}, true},
		{&holder[netip.Addr]{netip.MustParseAddr("::1")}, true},
		{&holder[[1]int]{}, true},
		{&holder[map[int]int]{map[int]int{1: 1}}, true},
		{&holder[json.Number]{"1"}, true},
		{&holder[level]{1}, true},
		{&holder[resource.Quantity]{resource.MustParse("1")}, false},
		{&holder[json.RawMessage]{json.RawMessage("1")}, false},
		{&holder[[]byte]{[]byte("a")}, false},
		{&holder[map[string]uint8]{map[string]uint8{"a": 1}}, false},
	} {
		if err := roundTrip(c.object); (err != nil) != c.differs {
			t.Errorf("%T: %v", c.object, err)
		}
	}
}

func roundTrip(object any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	want, _ := json.Marshal(object)
	var content map[string]any
	if err := kjson.Unmarshal(want, &content); err != nil {
		return err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, reflect.New(reflect.TypeOf(object).Elem()).Interface()); err != nil {
		return err
	}
	if content, err = runtime.DefaultUnstructuredConverter.ToUnstructured(object); err != nil {
		return err
	}
	if got, _ := json.Marshal(content); string(got) != string(want) {
		return fmt.Errorf("it writes %s for %s", got, want)
	}
	return nil
}
