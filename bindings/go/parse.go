package occonfig

// #include <occonfig/parse.h>
import "C"

import "unsafe"

// ParseOptions are for Parse, Load, ParseAll and LoadAll.
type ParseOptions struct {
	MaxBytes    int    // the size limit; 64 MiB by default
	File        string // the input's name in errors and objects; a file's path by default
	APIVersion  string // given to documents that have none
	Kind        string // likewise
	UnwrapLists bool   // for ParseAll and LoadAll: a list's items in place of the list
}

func (c *call) parseOptions(options *ParseOptions) *C.occonfig_parse_options {
	options = orZero(options)
	return &C.occonfig_parse_options{
		size:         C.sizeof_occonfig_parse_options,
		max_bytes:    size(options.MaxBytes),
		file:         c.optional(options.File),
		api_version:  c.optional(options.APIVersion),
		kind:         c.optional(options.Kind),
		unwrap_lists: C.bool(options.UnwrapLists),
	}
}

// bytes is never NULL.
func (c *call) bytes(text []byte) *C.char {
	if len(text) == 0 {
		return c.text("")
	}
	return (*C.char)(unsafe.Pointer(&text[0]))
}

func (c *call) parse(text []byte, options *ParseOptions) *C.occonfig_object {
	return c.made(func(tree **C.occonfig_object) C.occonfig_code {
		return C.occonfig_parse(tree, c.bytes(text), size(len(text)), c.parseOptions(options), c.error)
	})
}

// Parse reads JSON or YAML that holds exactly one document, as kubectl reads it.
func Parse[T any](text []byte, options *ParseOptions) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	return decode[T](c, c.parse(text, options))
}

// Load is Parse for a file.
func Load[T any](path string, options *ParseOptions) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	return decode[T](c, c.made(func(tree **C.occonfig_object) C.occonfig_code {
		return C.occonfig_load(tree, c.text(path), c.parseOptions(options), c.error)
	}))
}

// ParseAll reads every document that is not empty.
func ParseAll[T any](text []byte, options *ParseOptions) (_ []*T, err error) {
	c := begin()
	defer c.end(&err)
	var all *C.occonfig_objects
	c.check(C.occonfig_parse_all(&all, c.bytes(text), size(len(text)), c.parseOptions(options), c.error))
	defer C.occonfig_objects_free(all)
	return decodeAll[T](c, unsafe.Slice(all.items, all.len))
}

// LoadAll is ParseAll for a file.
func LoadAll[T any](path string, options *ParseOptions) (_ []*T, err error) {
	c := begin()
	defer c.end(&err)
	var all *C.occonfig_objects
	c.check(C.occonfig_load_all(&all, c.text(path), c.parseOptions(options), c.error))
	defer C.occonfig_objects_free(all)
	return decodeAll[T](c, unsafe.Slice(all.items, all.len))
}
