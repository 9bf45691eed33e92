package runtime

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
)

// keptFields carries the fields that another version lacks. One walk over an object serves to save, restore and clear them.
type keptFields struct {
	// values holds the JSON of each field by its path, and for each list on the way the identities of its items.
	values                  map[string]json.RawMessage
	isRestoring, isClearing bool
	err                     error
}

// annotatedObject is the part of metav1.Object that is needed here.
type annotatedObject interface {
	GetAnnotations() map[string]string
	SetAnnotations(map[string]string)
}

// saveKeptFields replaces an annotation of a converted object with the kept fields of its source.
func saveKeptFields[T any](source *T, walk func(*keptFields, string, *T), converted annotatedObject, annotation string) error {
	kept := &keptFields{values: map[string]json.RawMessage{}}
	walk(kept, "", source)
	if kept.err != nil || len(kept.values) == 0 {
		setKeptAnnotation(converted, annotation, nil)
		return kept.err
	}
	text, err := json.Marshal(kept.values)
	setKeptAnnotation(converted, annotation, text)
	return err
}

// restoreKeptFields moves the values in an annotation back to their fields.
// Anybody can edit an annotation, and one object that fails to convert fails every list, so what cannot be read is passed over.
func restoreKeptFields[T any](object *T, walk func(*keptFields, string, *T), meta annotatedObject, annotation string) {
	kept := &keptFields{isRestoring: true}
	if json.Unmarshal([]byte(meta.GetAnnotations()[annotation]), &kept.values) == nil {
		walk(kept, "", object)
	}
	setKeptAnnotation(meta, annotation, nil)
}

// setKeptAnnotation sets an annotation, or removes it if the text is nil. It makes a new map, since the source shares the old one.
func setKeptAnnotation(object annotatedObject, annotation string, text []byte) {
	if _, has := object.GetAnnotations()[annotation]; !has && text == nil {
		return
	}
	annotations := map[string]string{annotation: string(text)}
	for key, value := range object.GetAnnotations() {
		if key != annotation {
			annotations[key] = value
		}
	}
	if text == nil {
		delete(annotations, annotation)
	}
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
}

// keepField saves, restores or clears one field. A value that the conversion has already set is not replaced.
func keepField[T any](kept *keptFields, path string, field *T) {
	var value T
	switch isSet := !reflect.ValueOf(field).Elem().IsZero(); {
	case kept.isClearing:
		*field = value
	case kept.isRestoring && !isSet:
		if json.Unmarshal(kept.values[path], &value) == nil {
			*field = value
		}
	case !kept.isRestoring && isSet:
		kept.save(path, field)
	}
}

func (kept *keptFields) save(path string, value any) {
	text, err := json.Marshal(value)
	if kept.values[path] = text; err != nil {
		kept.err = fmt.Errorf("cannot keep %s in an annotation: %w", path, err)
	}
}

// keepValues walks the values of a map.
func keepValues[Map ~map[K]T, K comparable, T any](kept *keptFields, path string, values Map, walk func(*keptFields, string, *T)) {
	for key := range values {
		value := values[key]
		walk(kept, fmt.Sprintf("%s[%q]", path, fmt.Sprint(key)), &value)
		if kept.isRestoring || kept.isClearing {
			values[key] = value
		}
	}
}

// keepItems walks the items of a list. Each gets its own values back, wherever the other version has moved it.
// An item is known by the fields that keys names, or if there are none, by all that both versions have.
func keepItems[T any](kept *keptFields, path string, items []T, keys []string, walk func(*keptFields, string, *T)) {
	positions := make([]int, len(items))
	for i := range positions {
		positions[i] = i
	}
	var saved []string
	if kept.isRestoring && json.Unmarshal(kept.values[path], &saved) != nil {
		return
	} else if kept.isRestoring {
		positions = keptPositions(saved, keptIdentities(items, keys, walk), len(keys) == 0)
	}
	before := len(kept.values)
	for i, position := range positions {
		if position >= 0 {
			walk(kept, fmt.Sprintf("%s[%d]", path, position), &items[i])
		}
	}
	if len(kept.values) > before {
		kept.save(path, keptIdentities(items, keys, walk))
	}
}

// keptIdentities returns a short hash for each item. The items came from JSON, so they can be written and read again.
func keptIdentities[T any](items []T, keys []string, walk func(*keptFields, string, *T)) []string {
	identities := make([]string, len(items))
	for i := range items {
		var shared T
		text, _ := json.Marshal(&items[i])
		_ = json.Unmarshal(text, &shared)
		walk(&keptFields{isClearing: true}, "", &shared)
		text, _ = json.Marshal(&shared)
		if len(keys) > 0 {
			var fields map[string]json.RawMessage
			_ = json.Unmarshal(text, &fields)
			text = nil
			for _, key := range keys {
				text = append(append(text, fields[key]...), ',')
			}
		}
		hash := sha256.Sum256(text)
		identities[i] = fmt.Sprintf("%x", hash[:8])
	}
	return identities
}

// keptPositions returns the position at which each item was saved, or -1 for a new item.
// If mayBeEdited is set and the list is as long as it was, an unknown item that stands where one has gone is that one, edited.
func keptPositions(saved, present []string, mayBeEdited bool) []int {
	free := map[string][]int{}
	for position, identity := range saved {
		free[identity] = append(free[identity], position)
	}
	positions, isTaken := make([]int, len(present)), make([]bool, len(saved))
	// Of equal items, those that have not moved come first.
	for i, identity := range present {
		positions[i] = -1
		if len(saved) == len(present) && saved[i] == identity {
			positions[i], isTaken[i] = i, true
		}
	}
	for i, identity := range present {
		for positions[i] < 0 && len(free[identity]) > 0 {
			if position := free[identity][0]; !isTaken[position] {
				positions[i], isTaken[position] = position, true
			}
			free[identity] = free[identity][1:]
		}
	}
	for i := range present {
		if mayBeEdited && len(saved) == len(present) && positions[i] < 0 && !isTaken[i] {
			positions[i] = i
		}
	}
	return positions
}
