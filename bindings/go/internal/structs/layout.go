package structs

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"occonfig.example/occonfig/meta"
)

// layout is what has to be known of a type.
type layout struct {
	opaque  bool             // only encoding/json knows its JSON form
	fields  map[string][]int // a struct's, by key
	unknown []int            // its meta.Unknown, if it has one
}

var layouts sync.Map // of *layout by reflect.Type

func layoutOf(t reflect.Type) *layout {
	if known, found := layouts.Load(t); found {
		return known.(*layout)
	}
	made := &layout{opaque: isOpaque(t), fields: map[string][]int{}}
	if t.Kind() == reflect.Struct {
		made.addFields(t, nil)
	}
	layouts.Store(t, made)
	return made
}

func isOpaque(t reflect.Type) bool {
	switch reflect.Zero(reflect.PointerTo(t)).Interface().(type) {
	case json.Marshaler, json.Unmarshaler, encoding.TextMarshaler, encoding.TextUnmarshaler:
		return true
	}
	switch t.Kind() {
	case reflect.Slice:
		return t.Elem().Kind() == reflect.Uint8
	case reflect.Map:
		return t.Key().Kind() != reflect.String
	case reflect.Interface:
		return t.NumMethod() > 0
	case reflect.String:
		return t == reflect.TypeFor[json.Number]()
	}
	return false
}

func (l *layout) addFields(t reflect.Type, outer []int) {
	for i := range t.NumField() {
		field, index := t.Field(i), append(slices.Clone(outer), i)
		tag := field.Tag.Get("json")
		name, options, _ := strings.Cut(tag, ",")
		inline := field.Anonymous && name == ""

		switch {
		case field.Type == reflect.TypeFor[meta.Unknown]() && field.IsExported():
			l.unknown = index
		case tag == "-":
		case inline && field.Type.Kind() == reflect.Struct:
			l.addFields(field.Type, index)
		case field.Anonymous && (inline || !field.IsExported()),
			slices.Contains(strings.Split(options, ","), "string"):
			l.opaque = true
		case field.IsExported():
			key := cmp.Or(name, field.Name)
			if rival, taken := l.fields[key]; !taken || len(index) < len(rival) {
				l.fields[key] = index
			}
		}
	}
}
