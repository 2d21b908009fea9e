package occonfig

// #include <occonfig/validate.h>
import "C"

import (
	"context"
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
	// RequestApply is a server-side apply. With no old object, the object is a part of one that exists.
	RequestApply  Request = C.OCCONFIG_REQUEST_APPLY
	RequestDelete Request = C.OCCONFIG_REQUEST_DELETE
	RequestNested Request = C.OCCONFIG_REQUEST_NESTED // for a Manifest that is Nested
)

// Depth says who refuses. Each includes those before it.
type Depth string

const (
	DepthSchema    Depth = "schema"    // any kube-apiserver that has the CRDs
	DepthAdmission Depth = "admission" // OpenShift's API server
	DepthOperator  Depth = "operator"  // an operator, after the server took the object
)

func (d Depth) number() C.occonfig_depth {
	switch d {
	case "", DepthSchema:
		return C.OCCONFIG_DEPTH_SCHEMA
	case DepthAdmission:
		return C.OCCONFIG_DEPTH_ADMISSION
	case DepthOperator:
		return C.OCCONFIG_DEPTH_OPERATOR
	}
	fail(errorf(ErrArgument, "there is no depth %q", string(d)))
	return 0
}

// Part is a field that can be checked alone, so that the object needs no metadata.
type Part int

const (
	PartAll    Part = C.OCCONFIG_PART_ALL
	PartSpec   Part = C.OCCONFIG_PART_SPEC
	PartStatus Part = C.OCCONFIG_PART_STATUS
)

// ValidateOptions are for Schema.Validate and Schema.ValidateAgainst.
type ValidateOptions struct {
	Request            Request
	Old                any    // what the server holds, for an update, a status request or an apply
	Item               string // the object's place in a list, "items[2]", for the verdict
	Part               Part
	AllowUnknownFields bool // unknown and duplicate keys are warnings, as on a server

	Depth      Depth // what is refused up to this depth is a cause; DepthSchema by default
	WarnDeeper bool  // the deeper checks run too, and what they refuse is a warning

	// What the deeper checks look up, each an object or a slice: what the cluster holds, and what
	// goes in with this object.
	State, Together any

	FieldManager   string // who applies; "occonfig" by default
	Force          bool   // an apply takes the fields that others own, with a warning
	AllowTemplates bool   // a string with {{ }} or ${NAME} in it is not checked
	AllowMasked    bool   // nor is one that an Insights archive has masked
}

// Cause is one thing found.
type Cause struct {
	Field        string // the server's: "spec.list[0].name"
	Reason       string // the server's, "FieldValueInvalid"; or "UnknownField", "DuplicateKey"
	Message      string
	Hint         string
	Line, Column int   // of an Object that was read from text
	Depth        Depth // of the check that found it
	Refused      bool  // of a warning: at that depth it would be a cause
}

// Verdict is a cluster's answer to an object.
type Verdict struct {
	File, Item, Kind, Name string
	Valid                  bool
	Skipped                bool // it is of another API group, and counts as valid
	Causes, Warnings       []Cause
	NotChecked             []Cause // rules that did not run, and why
	Object                 *Object // what the server would store

	// Each list stops at 1,000 findings. This counts the rest.
	Unlisted struct{ Causes, Warnings, NotChecked int }
}

// Err is nil for a valid object, and otherwise joins an ErrInvalid for each cause.
func (v *Verdict) Err() error {
	return errors.Join(each(v.Causes, func(cause Cause) error {
		message := strings.TrimPrefix(cause.Field+": "+cause.Message, ": ")
		return &Error{Code: ErrInvalid, Message: message, File: v.File, Field: cause.Field,
			Line: cause.Line, Column: cause.Column}
	})...)
}

func (c *call) optionalObjects(objects any) *C.occonfig_objects {
	if objects == nil {
		return nil
	}
	return c.objects([]any{objects})
}

func (c *call) validateOptions(options *ValidateOptions) *C.occonfig_validate_options {
	options = orZero(options)
	return &C.occonfig_validate_options{
		size:                 C.sizeof_occonfig_validate_options,
		old:                  c.optionalObject(options.Old),
		item:                 c.optional(options.Item),
		request:              C.occonfig_request(options.Request),
		part:                 C.occonfig_part(options.Part),
		allow_unknown_fields: C.bool(options.AllowUnknownFields),
		state:                c.optionalObjects(options.State),
		together:             c.optionalObjects(options.Together),
		field_manager:        c.optional(options.FieldManager),
		depth:                options.Depth.number(),
		warn_deeper:          C.bool(options.WarnDeeper),
		force:                C.bool(options.Force),
		allow_templates:      C.bool(options.AllowTemplates),
		allow_masked:         C.bool(options.AllowMasked),
	}
}

// Validate judges one object. An invalid one is no error: see Verdict.Valid and Verdict.Err.
func (s *Schema) Validate(object any, options *ValidateOptions) (_ *Verdict, err error) {
	c := begin()
	defer c.end(&err)
	var made *C.occonfig_verdict
	c.check(C.occonfig_validate(&made, c.optionalSchema(s), c.object(object), c.validateOptions(options), c.error))
	return c.verdict(made, object), nil
}

// ValidateAgainst is Validate with the old object and the state read from a cluster or an archive.
// An update or an apply of an object that is not there is judged as its creation.
func (s *Schema) ValidateAgainst(ctx context.Context, r *Reader, object any, options *ValidateOptions) (_ *Verdict, err error) {
	c := begin()
	defer c.end(&err)
	var made *C.occonfig_verdict
	c.check(C.occonfig_validate_against(&made, c.optionalSchema(s), c.object(object), c.reader(ctx, r),
		c.validateOptions(options), c.error))
	return c.verdict(made, object), nil
}

// verdict converts and releases what was made of the object.
func (c *call) verdict(made *C.occonfig_verdict, object any) *Verdict {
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
	return verdict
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
