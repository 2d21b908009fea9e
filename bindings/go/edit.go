package occonfig

// #include <occonfig/edit.h>
import "C"

import "occonfig.example/occonfig/internal/structs"

// EditOptions say how what an edit brings in is checked: a wrong type is an ErrType, and a field
// that the schema lacks an ErrInvalid.
type EditOptions struct {
	Schema             *Schema // by default a built-in kind may have the fields of any release
	AllowUnknownFields bool
}

func (c *call) editOptions(options *EditOptions) *C.occonfig_edit_options {
	options = orZero(options)
	return &C.occonfig_edit_options{
		size:                 C.sizeof_occonfig_edit_options,
		schema:               c.optionalSchema(options.Schema),
		allow_unknown_fields: C.bool(options.AllowUnknownFields),
	}
}

// Set returns a copy with the value at a JSON Pointer such as "/spec/noProxy", and with the parents
// that were absent. A last step of "-" appends to a list.
func (o *Object) Set(pointer string, value any, options *EditOptions) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	return decode[Object](c, c.made(func(edited **C.occonfig_object) C.occonfig_code {
		return C.occonfig_object_set_json(edited, c.object(o), c.text(pointer), c.text(encode(value)),
			c.editOptions(options), c.error)
	}))
}

// Remove returns a copy without the member or item at a JSON Pointer, or ErrAbsent.
func (o *Object) Remove(pointer string) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	return decode[Object](c, c.made(func(edited **C.occonfig_object) C.occonfig_code {
		return C.occonfig_object_remove(edited, c.object(o), c.text(pointer), c.error)
	}))
}

// Patch returns a copy with a JSON merge patch applied. For a patch as text, pass a json.RawMessage.
func (o *Object) Patch(patch any, options *EditOptions) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	return decode[Object](c, c.patch(c.object(o), c.object(patch), options))
}

// Redact returns a copy for a log, with the user and password of each URL replaced by stars.
func Redact(object any) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	return decode[Object](c, c.made(func(copy **C.occonfig_object) C.occonfig_code {
		return C.occonfig_object_redact(copy, c.object(object), c.error)
	}))
}

// Diff returns the least merge patch that turns one object into the other.
func Diff(from, to any) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	return decode[Object](c, c.diff(c.object(from), c.object(to)))
}

// Edit has a function change the object as a T, and returns a copy with just those changes.
//
// What T has no field for is kept, even if T is not one of this module's types. Where that cannot
// be done, because an item of a list that has such fields was changed, it fails with ErrMismatch.
func Edit[T any](object any, edit func(*T) error) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	return decode[Object](c, edited(c, c.object(object), edit))
}

func edited[T any](c *call, whole *C.occonfig_object, edit func(*T) error) *C.occonfig_object {
	if edit == nil {
		fail(errorf(ErrArgument, "a function is needed, and nil was given"))
	}
	value, err := decode[T](c, whole)
	if err != nil {
		fail(err)
	}
	seen := c.object(value)
	if err := edit(value); err != nil {
		fail(err)
	}
	patch, err := structs.Rescue(c.json(c.diff(seen, c.object(value))), c.json(seen), c.json(whole))
	if err != nil {
		fail(errorf(ErrMismatch, "%w", err))
	}
	return c.patch(whole, c.parseJSON(patch, typeMeta{}), &EditOptions{AllowUnknownFields: true})
}

func (c *call) patch(tree, patch *C.occonfig_object, options *EditOptions) *C.occonfig_object {
	return c.made(func(edited **C.occonfig_object) C.occonfig_code {
		return C.occonfig_object_patch(edited, tree, C.occonfig_object_value(patch),
			c.editOptions(options), c.error)
	})
}

func (c *call) diff(from, to *C.occonfig_object) *C.occonfig_object {
	return c.made(func(patch **C.occonfig_object) C.occonfig_code {
		return C.occonfig_object_diff(patch, from, to, c.error)
	})
}
