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
	opaque  bool              // only encoding/json knows its JSON form
	element func() *layout    // of a pointer, a map or a slice
	fields  map[string]member // a struct's, by key
	unknown []int             // its meta.Unknown, if it has one
}

// member is the field that a key stands for.
type member struct {
	index  []int
	layout func() *layout
}

var layouts sync.Map // of *layout by reflect.Type

func layoutOf(t reflect.Type) *layout {
	if known, found := layouts.Load(t); found {
		return known.(*layout)
	}
	made := &layout{opaque: isOpaque(t), fields: map[string]member{}}
	switch t.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice:
		made.element = lazyLayoutOf(t.Elem())
	case reflect.Struct:
		made.addFields(t, nil)
	}
	layouts.Store(t, made)
	return made
}

// lazyLayoutOf waits for the first use, since a type may contain itself.
func lazyLayoutOf(t reflect.Type) func() *layout {
	return sync.OnceValue(func() *layout { return layoutOf(t) })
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
			if rival, taken := l.fields[key]; !taken || len(index) < len(rival.index) {
				l.fields[key] = member{index, lazyLayoutOf(field.Type)}
			}
		}
	}
}
