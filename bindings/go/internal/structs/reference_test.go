package structs

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// The reference says what Decode must give, with no thought for speed: encoding/json splits each
// list and map anew, and reads every scalar.

type part struct{ quoted, key, value string }

// partsOf gives a list's items, or a map's members.
func partsOf(text string) (parts []part) {
	decoder := json.NewDecoder(strings.NewReader(text))
	must(decoder.Token())
	for decoder.More() {
		var next part
		if start := decoder.InputOffset(); text[0] == '{' {
			next.key = must(decoder.Token()).(string)
			next.quoted = strings.TrimPrefix(text[start:decoder.InputOffset()], ",")
		}
		var value json.RawMessage
		must(0, decoder.Decode(&value))
		next.value = string(value)
		parts = append(parts, next)
	}
	return parts
}

func referenceDecode(text string, v reflect.Value) (held bool, first *Mismatch) {
	switch kind, layout := v.Kind(), layoutOf(v.Type()); {
	case layout.opaque:
	case kind == reflect.Interface:
		if text != "null" {
			v.Set(reflect.ValueOf(referenceUntyped(text)))
		}
		return true, nil
	case kind == reflect.Pointer && text != "null":
		v.Set(reflect.New(v.Type().Elem()))
		return referenceDecode(text, v.Elem())
	case kind == reflect.Struct && text[0] == '{':
		return true, referenceStruct(text, v, layout)
	case kind == reflect.Map && text[0] == '{':
		return referenceMap(text, v)
	case kind == reflect.Slice && text[0] == '[':
		return referenceSlice(text, v)
	}
	if text == "null" && !isNilable(v.Kind()) {
		return false, &Mismatch{Cause: fmt.Sprintf("a Go %s cannot hold null", v.Type())}
	}
	if err := json.Unmarshal([]byte(text), v.Addr().Interface()); err != nil {
		return false, &Mismatch{Cause: strings.TrimPrefix(err.Error(), "json: ")}
	}
	return true, nil
}

func referenceStruct(text string, v reflect.Value, layout *layout) (first *Mismatch) {
	var unknown []string
	for _, member := range partsOf(text) {
		if field, known := layout.fields[member.key]; known && member.value != "null" {
			target := v.FieldByIndex(field.index)
			held, mismatch := referenceDecode(member.value, target)
			if first == nil && mismatch != nil {
				first = mismatch.under(member.key)
			}
			if held {
				continue
			}
			target.SetZero()
		}
		unknown = append(unknown, member.quoted+":"+member.value)
	}
	if unknown != nil && layout.unknown != nil {
		v.FieldByIndex(layout.unknown).SetString(joinMembers(unknown))
	}
	return first
}

func referenceMap(text string, v reflect.Value) (all bool, first *Mismatch) {
	v.Set(reflect.MakeMap(v.Type()))
	for _, member := range partsOf(text) {
		element := reflect.New(v.Type().Elem()).Elem()
		held, mismatch := referenceDecode(member.value, element)
		if first == nil && mismatch != nil {
			first = mismatch.under("[" + strings.Trim(member.quoted, `"`) + "]")
		}
		if !held {
			return false, first
		}
		v.SetMapIndex(reflect.ValueOf(member.key).Convert(v.Type().Key()), element)
	}
	return true, first
}

func referenceSlice(text string, v reflect.Value) (all bool, first *Mismatch) {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	for index, item := range partsOf(text) {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		held, mismatch := referenceDecode(item.value, v.Index(index))
		if first == nil && mismatch != nil {
			first = mismatch.under(fmt.Sprintf("[%d]", index))
		}
		if !held {
			return false, first
		}
	}
	return true, first
}

func referenceUntyped(text string) (value any) {
	switch text[0] {
	case '{':
		object := map[string]any{}
		for _, member := range partsOf(text) {
			object[member.key] = referenceUntyped(member.value)
		}
		return object
	case '[':
		list := []any{}
		for _, item := range partsOf(text) {
			list = append(list, referenceUntyped(item.value))
		}
		return list
	}
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return integer
	}
	must(0, json.Unmarshal([]byte(text), &value))
	return value
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
