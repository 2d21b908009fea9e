package occonfig

// #include <occonfig/validate.h>
import "C"

import (
	"errors"
	"strings"
)

// Request is what a server would be asked to do with an object.
type Request int

const (
	RequestStored Request = C.OCCONFIG_REQUEST_STORED // hold spec and status as they stand
	RequestCreate Request = C.OCCONFIG_REQUEST_CREATE
	RequestUpdate Request = C.OCCONFIG_REQUEST_UPDATE
	RequestStatus Request = C.OCCONFIG_REQUEST_STATUS // an update of the status subresource
)

// Part is a field that can be checked alone, so that the object needs no metadata.
type Part int

const (
	PartAll    Part = C.OCCONFIG_PART_ALL
	PartSpec   Part = C.OCCONFIG_PART_SPEC
	PartStatus Part = C.OCCONFIG_PART_STATUS
)

type ValidateOptions struct {
	Request            Request
	Old                any    // what the server holds, for RequestUpdate and RequestStatus
	Item               string // the object's place in a list, "items[2]", for the verdict
	Part               Part
	AllowUnknownFields bool // unknown and duplicate keys are warnings, as on a server
}

// Cause is one thing found.
type Cause struct {
	Field        string // the server's: "spec.list[0].name"
	Reason       string // the server's, "FieldValueInvalid"; or "UnknownField", "DuplicateKey"
	Message      string
	Hint         string
	Line, Column int // of an Object that was read from text
}

// Verdict is kube-apiserver's answer to an object.
type Verdict struct {
	File, Item, Kind, Name string
	Valid                  bool
	Skipped                bool // it is of another API group, and counts as valid
	Causes, Warnings       []Cause
	NotChecked             []Cause // rules that did not run, and why
	Object                 *Object // what the server would store
}

// Err is nil for a valid object, and otherwise joins an ErrInvalid for each cause.
func (v *Verdict) Err() error {
	return errors.Join(each(v.Causes, func(cause Cause) error {
		message := strings.TrimPrefix(cause.Field+": "+cause.Message, ": ")
		return &Error{Code: ErrInvalid, Message: message, File: v.File, Field: cause.Field,
			Line: cause.Line, Column: cause.Column}
	})...)
}

// Validate judges one object. An invalid one is no error: see Verdict.Valid and Verdict.Err.
func (s *Schema) Validate(object any, options *ValidateOptions) (_ *Verdict, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	var made *C.occonfig_verdict
	c.check(C.occonfig_validate(&made, c.optionalSchema(s), c.object(object), &C.occonfig_validate_options{
		size:                 C.sizeof_occonfig_validate_options,
		old:                  c.optionalObject(options.Old),
		item:                 c.optional(options.Item),
		request:              C.occonfig_request(options.Request),
		part:                 C.occonfig_part(options.Part),
		allow_unknown_fields: C.bool(options.AllowUnknownFields),
	}, c.error))
	defer C.occonfig_verdict_free(made)

	verdict := result[Verdict](c, made.raw)
	if _, hasText := indirect(object).Interface().(Object); !hasText {
		// The positions are in JSON that the caller never saw.
		for _, causes := range [][]Cause{verdict.Causes, verdict.Warnings, verdict.NotChecked} {
			for i := range causes {
				causes[i].Line, causes[i].Column = 0, 0
			}
		}
	}
	return verdict, nil
}

// Prune returns the object without the fields and nulls that a server drops.
func Prune[T any](schema *Schema, object *T) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	return decode[T](c, c.made(func(pruned **C.occonfig_object) C.occonfig_code {
		return C.occonfig_prune(pruned, c.optionalSchema(schema), c.object(object), c.error)
	}))
}

// ApplyDefaults returns the object with the defaults that a server fills in.
func ApplyDefaults[T any](schema *Schema, object *T) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	return decode[T](c, c.made(func(filled **C.occonfig_object) C.occonfig_code {
		return C.occonfig_apply_defaults(filled, c.optionalSchema(schema), c.object(object), c.error)
	}))
}
