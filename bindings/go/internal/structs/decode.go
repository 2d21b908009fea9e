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
	v := reflect.ValueOf(target).Elem()
	_, first := (&scanner{text: text}).decode(v, layoutOf(v.Type()))
	return first
}

// decode reads a value, and tells whether v now stands for it, which a struct can do despite a
// mismatch in it. If not, the scanner may be anywhere in the value.
func (s *scanner) decode(v reflect.Value, layout *layout) (held bool, first *Mismatch) {
	switch kind, next := v.Kind(), s.peek(); {
	case layout.opaque:
	case kind == reflect.Interface:
		if value := s.untyped(); value != nil {
			v.Set(reflect.ValueOf(value))
		}
		return true, nil
	case kind == reflect.Pointer && next != 'n':
		v.Set(reflect.New(v.Type().Elem()))
		return s.decode(v.Elem(), layout.element())
	case kind == reflect.String && next == '"':
		v.SetString(unquote(s.quoted()))
		return true, nil
	case kind == reflect.Bool && (next == 't' || next == 'f'):
		v.SetBool(s.value() == "true")
		return true, nil
	case kind == reflect.Struct && next == '{':
		return true, s.decodeStruct(v, layout)
	case kind == reflect.Map && next == '{':
		return s.decodeMap(v, layout.element())
	case kind == reflect.Slice && next == '[':
		return s.decodeSlice(v, layout.element())
	}
	if err := unmarshal(s.value(), v, layout); err != nil {
		return false, &Mismatch{Cause: strings.TrimPrefix(err.Error(), "json: ")}
	}
	return true, nil
}

// unmarshal is json.Unmarshal, less the check of the syntax where it can be, and strict about null.
func unmarshal(text string, v reflect.Value, layout *layout) error {
	if text == "null" && !isNilable(v.Kind()) {
		return fmt.Errorf("a Go %s cannot hold null", v.Type())
	}
	if v.CanInt() && !layout.opaque {
		if integer, err := strconv.ParseInt(text, 10, v.Type().Bits()); err == nil {
			v.SetInt(integer)
			return nil
		}
	}
	target := v.Addr().Interface()
	if custom, is := target.(json.Unmarshaler); is {
		return custom.UnmarshalJSON([]byte(text))
	}
	return json.Unmarshal([]byte(text), target)
}

func isNilable(kind reflect.Kind) bool {
	return kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice
}

func (s *scanner) decodeStruct(v reflect.Value, layout *layout) (first *Mismatch) {
	var unknown []string
	for s.more() {
		member := s.at
		key := unquote(s.key())
		if field, known := layout.fields[key]; known && s.peek() != 'n' {
			value, target := s.at, v.FieldByIndex(field.index)
			held, mismatch := s.decode(target, field.layout())
			if first == nil && mismatch != nil {
				first = mismatch.under(key)
			}
			if held {
				continue
			}
			target.SetZero()
			s.at = value
		}
		s.value()
		unknown = append(unknown, s.text[member:s.at])
	}
	if unknown != nil && layout.unknown != nil {
		v.FieldByIndex(layout.unknown).SetString(joinMembers(unknown))
	}
	return first
}

func (s *scanner) decodeMap(v reflect.Value, elements *layout) (all bool, first *Mismatch) {
	v.Set(reflect.MakeMap(v.Type()))
	key := reflect.New(v.Type().Key()).Elem()
	for s.more() {
		quoted, element := s.key(), reflect.New(v.Type().Elem()).Elem()
		held, mismatch := s.decode(element, elements)
		if first == nil && mismatch != nil {
			first = mismatch.under("[" + strings.Trim(quoted, `"`) + "]")
		}
		if !held {
			return false, first
		}
		key.SetString(unquote(quoted))
		v.SetMapIndex(key, element)
	}
	return true, first
}

func (s *scanner) decodeSlice(v reflect.Value, elements *layout) (all bool, first *Mismatch) {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	for index := 0; s.more(); index++ {
		v.Grow(1)
		v.SetLen(index + 1)
		held, mismatch := s.decode(v.Index(index), elements)
		if first == nil && mismatch != nil {
			first = mismatch.under(fmt.Sprintf("[%d]", index))
		}
		if !held {
			return false, first
		}
	}
	return true, first
}

func untyped(text string) any { return (&scanner{text: text}).untyped() }

// untyped keeps integers as int64, as Kubernetes' unstructured objects do.
func (s *scanner) untyped() any {
	switch s.peek() {
	case '{':
		object := map[string]any{}
		for s.more() {
			key := unquote(s.key())
			object[key] = s.untyped()
		}
		return object
	case '[':
		list := []any{}
		for s.more() {
			list = append(list, s.untyped())
		}
		return list
	case '"':
		return unquote(s.quoted())
	case 't', 'f':
		return s.value() == "true"
	case 'n':
		s.value()
		return nil
	}
	number := s.value()
	if integer, err := strconv.ParseInt(number, 10, 64); err == nil {
		return integer
	}
	float, _ := strconv.ParseFloat(number, 64) // it is a valid number
	return float
}
