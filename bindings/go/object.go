package occonfig

// #include <occonfig/parse.h>
import "C"

// Object is an object of any kind, with all that its input held and where it held it. It never
// changes. Unlike a struct, it keeps memory of the C library's until it is collected.
type Object struct {
	tree *handle[*C.occonfig_object]
	text string // as JSON; it also makes the collector feel the tree's weight
}

// Format is a way to write an object.
type Format int

const (
	JSON         Format = C.OCCONFIG_FORMAT_JSON
	IndentedJSON Format = C.OCCONFIG_FORMAT_JSON_INDENTED
	YAML         Format = C.OCCONFIG_FORMAT_YAML
)

// From makes an Object of a struct or a map, or a List of a slice of them.
func From(object any) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	return decode[Object](c, c.object(object))
}

// As converts an object of any form to a T.
func As[T any](object any) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	return decode[T](c, c.object(object))
}

// Items converts the items of a List, or of a typed list such as a ClusterOperatorList.
func Items[T any](list any) (_ []*T, err error) {
	c := begin()
	defer c.end(&err)
	tree := c.object(list)
	if !C.occonfig_object_is_list(tree) {
		return nil, errorf(ErrKind, "the object is no list")
	}
	return decodeAll[T](c, itemsOf(tree))
}

// Marshal writes an object as text that kubectl reads back to the same object.
func Marshal(object any, format Format) (_ []byte, err error) {
	c := begin()
	defer c.end(&err)
	return []byte(c.serialize(C.occonfig_object_value(c.object(object)), format)), nil
}

// Save writes an object to a file, whole or not at all.
func Save(object any, path string, format Format) (err error) {
	c := begin()
	defer c.end(&err)
	c.check(C.occonfig_object_save(c.object(object), c.text(path), C.occonfig_format(format), c.error))
	return nil
}

// inspect reads from the tree; a nil or zero Object gives zero.
func inspect[T any](o *Object, read func(*C.occonfig_object) T) (value T) {
	orZero(o).tree.ifOpen(func(tree *C.occonfig_object) { value = read(tree) })
	return value
}

// APIVersion is "" if the object has none.
func (o *Object) APIVersion() string { return inspect(o, apiVersionOf) }

// Kind is "" if the object has none.
func (o *Object) Kind() string { return inspect(o, kindOf) }

// Name is "" if the object has none.
func (o *Object) Name() string {
	return inspect(o, func(t *C.occonfig_object) string { return C.GoString(C.occonfig_object_name(t)) })
}

// Namespace is "" if the object has none.
func (o *Object) Namespace() string {
	return inspect(o, func(tree *C.occonfig_object) string {
		return C.GoString(C.occonfig_object_namespace(tree))
	})
}

// File is the file that the object was read from, or "".
func (o *Object) File() string {
	return inspect(o, func(t *C.occonfig_object) string { return C.GoString(C.occonfig_object_file(t)) })
}

func apiVersionOf(t *C.occonfig_object) string { return C.GoString(C.occonfig_object_api_version(t)) }
func kindOf(t *C.occonfig_object) string       { return C.GoString(C.occonfig_object_kind(t)) }

// Equal tells whether two objects mean the same: key order does not count, but null does.
func (o *Object) Equal(other *Object) bool {
	return o.String() == other.String() || inspect(o, func(a *C.occonfig_object) bool {
		return inspect(other, func(b *C.occonfig_object) bool { return bool(C.occonfig_object_equal(a, b)) })
	})
}

// UnlistedMismatches counts the fields that Mismatches leaves out.
func (o *Object) UnlistedMismatches() int {
	return inspect(o, func(t *C.occonfig_object) int { return int(C.occonfig_object_unlisted_mismatches(t)) })
}

// Mismatches has an ErrType for each field that holds another type than the schema's, up to 1,000.
func (o *Object) Mismatches() []*Error {
	return inspect(o, func(tree *C.occonfig_object) (found []*Error) {
		for i := range C.occonfig_object_mismatch_count(tree) {
			mismatch := C.occonfig_object_mismatch(tree, i)
			field := C.GoString(mismatch.field)
			found = append(found, &Error{
				Code:    ErrType,
				Message: field + ": " + C.GoString(mismatch.message),
				File:    o.File(),
				Field:   field,
				Line:    int(C.occonfig_value_line(mismatch.value)),
				Column:  int(C.occonfig_value_column(mismatch.value)),
			})
		}
		return found
	})
}

// Find returns the value at a JSON Pointer such as "/status/history/0/version", or ErrAbsent.
func Find[T any](object any, pointer string) (value T, err error) {
	c := begin()
	defer c.end(&err)
	found := C.occonfig_value_find(C.occonfig_object_value(c.object(object)), c.text(pointer))
	if found == nil {
		return value, errorf(ErrAbsent, "there is nothing at %q", pointer)
	}
	if mismatch := c.fill(&value, found); mismatch != nil {
		return value, errorf(ErrType, "at %q: %v", pointer, mismatch)
	}
	return value, nil
}

// String returns the object as one line of JSON.
func (o *Object) String() string {
	if orZero(o).tree == nil {
		return "null"
	}
	return o.text
}

// MarshalJSON returns what String does.
func (o Object) MarshalJSON() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalJSON parses the text. A null changes nothing.
func (o *Object) UnmarshalJSON(text []byte) (err error) {
	if string(text) == "null" {
		return nil
	}
	c := begin()
	defer c.end(&err)
	*o = c.keep(c.parseJSON(string(text), typeMeta{}))
	return nil
}
