package structs

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Mismatch is a value that its Go type cannot hold.
type Mismatch struct {
	Field string // "spec.list[0].name"
	Cause string
}

func (m *Mismatch) under(step string) *Mismatch {
	if m.Field != "" && !strings.HasPrefix(m.Field, "[") {
		step += "."
	}
	m.Field = step + m.Field
	return m
}

// Decode fills what target points to, which is zero, and returns the first mismatch. A struct's
// field that cannot hold its value stays zero, and the others are filled all the same.
func Decode(text string, target any) *Mismatch {
	_, first := decode(text, reflect.ValueOf(target).Elem())
	return first
}

// decode tells whether v now stands for the text, which a struct can do despite a mismatch in it.
func decode(text string, v reflect.Value) (held bool, first *Mismatch) {
	switch kind, layout := v.Kind(), layoutOf(v.Type()); {
	case layout.opaque:
	case kind == reflect.Interface:
		if text != "null" {
			v.Set(reflect.ValueOf(untyped(text)))
		}
		return true, nil
	case kind == reflect.Pointer && text != "null":
		v.Set(reflect.New(v.Type().Elem()))
		return decode(text, v.Elem())
	case kind == reflect.String && text[0] == '"':
		v.SetString(unquote(text))
		return true, nil
	case kind == reflect.Struct && text[0] == '{':
		return true, decodeStruct(text, v, layout)
	case kind == reflect.Map && text[0] == '{':
		return decodeMap(text, v)
	case kind == reflect.Slice && text[0] == '[':
		return decodeSlice(text, v)
	}
	if text == "null" && !isNilable(v.Kind()) {
		return false, &Mismatch{Cause: fmt.Sprintf("a Go %s cannot hold null", v.Type())}
	}
	if err := json.Unmarshal([]byte(text), v.Addr().Interface()); err != nil {
		return false, &Mismatch{Cause: strings.TrimPrefix(err.Error(), "json: ")}
	}
	return true, nil
}

func isNilable(kind reflect.Kind) bool {
	return kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice
}

func decodeStruct(text string, v reflect.Value, layout *layout) (first *Mismatch) {
	var unknown []string
	for key, value := range members(text) {
		if index, known := layout.fields[unquote(key)]; known && value != "null" {
			field := v.FieldByIndex(index)
			held, mismatch := decode(value, field)
			if first == nil && mismatch != nil {
				first = mismatch.under(unquote(key))
			}
			if held {
				continue
			}
			field.SetZero()
		}
		unknown = append(unknown, key+":"+value)
	}
	if unknown != nil && layout.unknown != nil {
		v.FieldByIndex(layout.unknown).SetString(joinMembers(unknown))
	}
	return first
}

func decodeMap(text string, v reflect.Value) (all bool, first *Mismatch) {
	v.Set(reflect.MakeMap(v.Type()))
	for key, value := range members(text) {
		element := reflect.New(v.Type().Elem()).Elem()
		held, mismatch := decode(value, element)
		if first == nil && mismatch != nil {
			first = mismatch.under("[" + strings.Trim(key, `"`) + "]")
		}
		if !held {
			return false, first
		}
		v.SetMapIndex(reflect.ValueOf(unquote(key)).Convert(v.Type().Key()), element)
	}
	return true, first
}

func decodeSlice(text string, v reflect.Value) (all bool, first *Mismatch) {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	for index, item := range items(text) {
		v.Grow(1)
		v.SetLen(index + 1)
		held, mismatch := decode(item, v.Index(index))
		if first == nil && mismatch != nil {
			first = mismatch.under(fmt.Sprintf("[%d]", index))
		}
		if !held {
			return false, first
		}
	}
	return true, first
}

// untyped keeps integers as int64, as Kubernetes' unstructured objects do.
func untyped(text string) any {
	switch text[0] {
	case '{':
		object := map[string]any{}
		for key, value := range members(text) {
			object[unquote(key)] = untyped(value)
		}
		return object
	case '[':
		list := []any{}
		for _, item := range items(text) {
			list = append(list, untyped(item))
		}
		return list
	case '"':
		return unquote(text)
	case 't', 'f':
		return text == "true"
	case 'n':
		return nil
	}
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return integer
	}
	float, _ := strconv.ParseFloat(text, 64) // it is a valid number
	return float
}
