package jsonval

import (
	"slices"
	"strconv"
)

// An Index finds the members of wide objects in constant time, for a caller that looks up many in values that do not change.
// Its zero value is ready to use.
type Index struct {
	// byKey and byText know an object by its first member. They hold the place of the first member that has a key, or a key or text.
	byKey, byText map[*Member]map[string]int
}

// wide is the most members that are searched one by one.
const wide = 32

// Get is Value.Get. A nil Index searches each time.
func (x *Index) Get(v Value, key string) (Value, bool) {
	if x == nil || len(v.Members) <= wide {
		return v.Get(key)
	}
	if i, ok := placesIn(&x.byKey, v, false)[key]; ok {
		return v.Members[i].Value, true
	}
	return Value{}, false
}

// KeyOf returns the key of the first member whose key or value is a text.
func (x *Index) KeyOf(v Value, text string) (string, bool) {
	if len(v.Members) == 0 {
		return "", false
	}
	i, ok := placesIn(&x.byText, v, true)[text]
	return v.Members[i].Key, ok
}

func placesIn(known *map[*Member]map[string]int, v Value, withTexts bool) map[string]int {
	places := (*known)[&v.Members[0]]
	if places != nil {
		return places
	}
	places = make(map[string]int, len(v.Members))
	for i, m := range slices.Backward(v.Members) {
		places[m.Key] = i
		if withTexts {
			places[m.Value.Text] = i
		}
	}
	if *known == nil {
		*known = map[*Member]map[string]int{}
	}
	(*known)[&v.Members[0]] = places
	return places
}

// Find is Value.Find.
func (x *Index) Find(v Value, path ...string) (Value, bool) {
	for _, step := range path {
		if member, ok := x.Get(v, step); ok {
			v = member
		} else if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v.Items) {
			v = v.Items[i]
		} else {
			return Value{}, false
		}
	}
	return v, true
}
