package structs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Encode is json.Marshal, with the members in each meta.Unknown put back.
func Encode(value any) (string, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	var g grafter
	grafted := g.graft(string(text), reflect.ValueOf(value))
	return grafted, g.err
}

// grafter walks a value and its JSON side by side.
type grafter struct{ err error }

func (g *grafter) graft(text string, v reflect.Value) string {
	if text[0] != '{' && text[0] != '[' || !v.IsValid() || layoutOf(v.Type()).opaque {
		return text
	}
	var parts []string
	switch kind := v.Kind(); {
	case kind == reflect.Pointer, kind == reflect.Interface:
		return g.graft(text, v.Elem())
	case kind == reflect.Struct && text[0] == '{':
		return g.graftStruct(text, v)
	case kind == reflect.Map && text[0] == '{':
		for key, value := range members(text) {
			element := v.MapIndex(reflect.ValueOf(unquote(key)).Convert(v.Type().Key()))
			parts = append(parts, key+":"+g.graft(value, element))
		}
		return joinMembers(parts)
	case kind == reflect.Slice && text[0] == '[':
		for index, item := range items(text) {
			parts = append(parts, g.graft(item, v.Index(index)))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return text
}

func (g *grafter) graftStruct(text string, v reflect.Value) string {
	var parts []string
	layout, written := layoutOf(v.Type()), map[string]bool{}
	for key, value := range members(text) {
		if field, known := layout.fields[unquote(key)]; known {
			value = g.graft(value, v.FieldByIndex(field.index))
		}
		written[unquote(key)] = true
		parts = append(parts, key+":"+value)
	}
	for key, value := range members(g.unknownOf(v, layout)) {
		if !written[unquote(key)] {
			parts = append(parts, key+":"+value)
		}
	}
	return joinMembers(parts)
}

// unknownOf trusts nothing: the field is the caller's to change.
func (g *grafter) unknownOf(v reflect.Value, layout *layout) string {
	if layout.unknown == nil || v.FieldByIndex(layout.unknown).IsZero() {
		return "{}"
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, []byte(v.FieldByIndex(layout.unknown).String()))
	if err != nil || compact.Bytes()[0] != '{' {
		g.err = fmt.Errorf("the Unknown of a %s is no JSON object", v.Type())
		return "{}"
	}
	return compact.String()
}
