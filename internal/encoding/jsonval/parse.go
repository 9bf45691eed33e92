package jsonval

import (
	"bytes"
	"encoding/json"
)

// Parse reads one JSON document. Of two equal keys the last one counts.
func Parse(data []byte) (Value, error) {
	// Unmarshal bounds the nesting and finds trailing text, which tokens do not.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return Value{}, err
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	return parse(d)
}

func parse(d *json.Decoder) (Value, error) {
	token, err := d.Token()
	if err != nil {
		return Value{}, err
	}
	switch token := token.(type) {
	case bool:
		return Boolean(token), nil
	case json.Number:
		return Value{Kind: Number, Text: string(token)}, nil
	case string:
		return Str(token), nil
	case json.Delim:
		if token == '[' {
			return parseItems(d)
		}
		return parseMembers(d)
	}
	return Value{}, nil
}

func parseItems(d *json.Decoder) (Value, error) {
	v := List()
	for d.More() {
		item, err := parse(d)
		if err != nil {
			return Value{}, err
		}
		v.Items = append(v.Items, item)
	}
	_, err := d.Token()
	return v, err
}

func parseMembers(d *json.Decoder) (Value, error) {
	v := Obj()
	index := map[string]int{}
	for d.More() {
		key, err := parse(d)
		if err != nil {
			return Value{}, err
		}
		value, err := parse(d)
		if err != nil {
			return Value{}, err
		}
		if i, ok := index[key.Text]; ok {
			v.Members[i].Value = value
			continue
		}
		index[key.Text] = len(v.Members)
		v.Members = append(v.Members, Member{key.Text, value})
	}
	_, err := d.Token()
	return v, err
}
