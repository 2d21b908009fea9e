package occonfig

// #include <occonfig/kind.h>
// #include <occonfig/parse.h>
import "C"

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"strings"
	"unsafe"

	"occonfig.example/occonfig/internal/structs"
	"occonfig.example/occonfig/meta"
)

// typeMeta is the kind that a Go type stands for, or zero.
type typeMeta struct{ apiVersion, kind string }

func (c *call) typeMetaOf(t reflect.Type) typeMeta {
	if t.Kind() != reflect.Struct {
		return typeMeta{}
	}
	if object, tells := reflect.New(t).Interface().(meta.Object); tells {
		apiVersion, kind := object.TypeMeta()
		return typeMeta{apiVersion, kind}
	}
	if parent, version := path.Split(t.PkgPath()); path.Base(parent) == "config" {
		apiVersion, item := Group+"/"+version, strings.TrimSuffix(t.Name(), "List")
		if C.occonfig_kind_get(c.text(apiVersion), c.text(item)) != nil {
			return typeMeta{apiVersion, t.Name()}
		}
	}
	return typeMeta{}
}

// From Go to C. The call holds each tree until it ends.

func (c *call) hold(tree *C.occonfig_object) *C.occonfig_object {
	c.later(func() { C.occonfig_object_unref(tree) })
	return tree
}

// made runs a function of the library that makes an object.
func (c *call) made(make func(**C.occonfig_object) C.occonfig_code) *C.occonfig_object {
	var tree *C.occonfig_object
	code := make(&tree)
	c.hold(tree)
	c.check(code)
	return tree
}

func (c *call) object(object any) *C.occonfig_object {
	tree := c.optionalObject(object)
	if tree == nil {
		fail(errorf(ErrArgument, "an object is needed, and nil was given"))
	}
	return tree
}

// optionalObject is NULL for nil.
func (c *call) optionalObject(object any) *C.occonfig_object {
	v := indirect(object)
	if !v.IsValid() {
		return nil
	}
	if kept, is := v.Interface().(Object); is {
		return kept.tree.use(c)
	}
	if isList(v) {
		items := each(c.flatten(object), c.json)
		list := `{"items":[` + strings.Join(items, ",") + `]}`
		return c.parseJSON(list, typeMeta{"v1", "List"})
	}
	addressable := reflect.New(v.Type()) // or a MarshalJSON on the pointer would be passed over
	addressable.Elem().Set(v)
	text := encode(addressable.Interface())
	if text == "null" {
		return nil
	}
	if text[0] != '{' {
		fail(errorf(ErrArgument, "a %T is no object; for text, use Parse", object))
	}
	return c.parseJSON(text, c.typeMetaOf(v.Type()))
}

// indirect is what an argument's pointers lead to, whose type tells the kind; invalid for nil.
func indirect(object any) reflect.Value {
	const maxDepth = 8 // pointers can form a ring
	v := reflect.ValueOf(object)
	for depth := 0; v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface; depth++ {
		if depth == maxDepth {
			fail(errorf(ErrArgument, "a %T leads to no object", object))
		}
		v = v.Elem()
	}
	return v
}

func isList(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8
}

// flatten converts objects, and the items of those that are slices.
func (c *call) flatten(objects ...any) (trees []*C.occonfig_object) {
	for _, object := range objects {
		if v := indirect(object); isList(v) {
			for i := range v.Len() {
				item := v.Index(i).Interface()
				if isList(indirect(item)) {
					fail(errorf(ErrArgument, "item %d is a slice, not an object", i))
				}
				trees = append(trees, c.object(item))
			}
		} else {
			trees = append(trees, c.object(object))
		}
	}
	return trees
}

func (c *call) objects(objects []any) *C.occonfig_objects {
	trees := c.flatten(objects...)
	return pin(c, C.occonfig_objects{len: size(len(trees)), items: pin(c, trees...)})
}

func encode(value any) string {
	text, err := structs.Encode(value)
	if err != nil {
		fail(errorf(ErrArgument, "a %T has no JSON form: %w", value, err))
	}
	return text
}

func (c *call) parseJSON(text string, defaults typeMeta) *C.occonfig_object {
	options := &ParseOptions{MaxBytes: len(text), APIVersion: defaults.apiVersion, Kind: defaults.kind}
	return c.parse(unsafe.Slice(unsafe.StringData(text), len(text)), options)
}

// From C to Go

func (c *call) json(tree *C.occonfig_object) string {
	return c.serialize(C.occonfig_object_value(tree), JSON)
}

func (c *call) keep(tree *C.occonfig_object) Object {
	unref := func(tree *C.occonfig_object) { C.occonfig_object_unref(tree) }
	return Object{text: c.json(tree), tree: own(C.occonfig_object_ref(tree), unref)}
}

func itemsOf(list *C.occonfig_object) []*C.occonfig_object {
	items := make([]*C.occonfig_object, C.occonfig_object_item_count(list))
	for i := range items {
		items[i] = C.occonfig_object_item(list, C.size_t(i))
	}
	return items
}

// decode is nil for NULL. Its error is an ErrType, which comes with a result.
func decode[T any](c *call, tree *C.occonfig_object) (*T, error) {
	if tree == nil {
		return nil, nil
	}
	target := new(T)
	if object, is := any(target).(*Object); is {
		*object = c.keep(tree)
		return target, nil
	}

	if wanted := c.typeMetaOf(reflect.TypeFor[T]()); wanted != (typeMeta{}) {
		checkKind(tree, wanted)
	}
	mismatch := c.fill(target, C.occonfig_object_value(tree))
	if mismatch == nil {
		return target, nil
	}
	// If the schema objects too, the library can name the line.
	field := c.optional(mismatch.Field)
	if err := c.outcome(C.occonfig_object_check_types(tree, field, c.error)); err != nil {
		return target, err
	}
	mismatch.File = C.GoString(C.occonfig_object_file(tree))
	return target, mismatch
}

// checkKind lets a plain List, as `oc get` prints, pass for the typed list of its items.
func checkKind(tree *C.occonfig_object, wanted typeMeta) {
	itemKind, wantsList := strings.CutSuffix(wanted.kind, "List")
	if !wantsList || kindOf(tree) != "List" || !bool(C.occonfig_object_is_list(tree)) {
		checkTypeMeta(tree, wanted, "")
	} else if itemKind != "" {
		for i, item := range itemsOf(tree) {
			checkTypeMeta(item, typeMeta{wanted.apiVersion, itemKind}, fmt.Sprintf("items[%d]", i))
		}
	}
}

func checkTypeMeta(tree *C.occonfig_object, wanted typeMeta, field string) {
	if found := (typeMeta{apiVersionOf(tree), kindOf(tree)}); found != wanted {
		err := errorf(ErrKind, "the kind of %s is %q of %q, not %s of %s", cmp.Or(field, "the object"),
			found.kind, found.apiVersion, wanted.kind, wanted.apiVersion)
		err.Field = field
		fail(err)
	}
}

// decodeAll goes on after an ErrType, and returns the first.
func decodeAll[T any](c *call, trees []*C.occonfig_object) (all []*T, first error) {
	all = make([]*T, len(trees))
	for i, tree := range trees {
		var err error
		if all[i], err = decode[T](c, tree); first == nil {
			first = err
		}
	}
	return all, first
}

func (c *call) fill(target any, value *C.occonfig_value) *Error {
	mismatch := structs.Decode(c.serialize(value, JSON), target)
	if mismatch == nil {
		return nil
	}
	message := strings.TrimPrefix(mismatch.Field+": "+mismatch.Cause, ": ")
	return &Error{Code: ErrType, Message: message, Field: mismatch.Field}
}
