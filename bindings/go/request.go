package occonfig

/*
#include <occonfig/kind.h>
#include <occonfig/reader.h>

occonfig_code occonfigGoModify(occonfig_object **, occonfig_object *, void *, occonfig_error **);

static inline occonfig_code give_up(occonfig_error **error)
{
    return occonfig_error_set(error, OCCONFIG_ECANCELED, "the edit failed");
}
*/
import "C"

import (
	"context"
	"reflect"
	"unsafe"
)

// RequestOptions are shared by all requests; each ignores the fields that do not apply to it.
type RequestOptions struct {
	// Where the objects are, for a T that does not tell its kind: "v1" and "configmaps".
	APIVersion, Resource string

	Namespace     string // by default the reader's, but a list has all namespaces
	Subresource   string // "status"
	LabelSelector string // "tier=web,env in (a,b)"
	FieldSelector string // "metadata.name=cluster"
	PageSize      int    // objects per request of a list; 500 by default
	FieldManager  string // who a write is recorded under; "occonfig" by default
	Force         bool   // an apply takes over fields that other managers own
	DryRun        bool   // a write is checked and answered, but not stored
	Strict        bool   // an unknown field in a write is ErrInvalid, and not only a warning

	PatchType PatchType

	// A delete fails with ErrConflict unless the object has those that are not "".
	IfUID, IfResourceVersion string
	Propagation              Propagation
}

// PatchType says how Patch reads its patch.
type PatchType int

const (
	PatchMerge     PatchType = C.OCCONFIG_PATCH_MERGE     // RFC 7386
	PatchJSON      PatchType = C.OCCONFIG_PATCH_JSON      // RFC 6902: a slice of operations
	PatchStrategic PatchType = C.OCCONFIG_PATCH_STRATEGIC // only for Kubernetes' own kinds
)

// Propagation is what a delete does with the objects that the deleted one owns.
type Propagation int

const (
	PropagationBackground Propagation = C.OCCONFIG_PROPAGATION_BACKGROUND // deletes them afterwards
	PropagationForeground Propagation = C.OCCONFIG_PROPAGATION_FOREGROUND // deletes them first
	PropagationOrphan     Propagation = C.OCCONFIG_PROPAGATION_ORPHAN     // keeps them
)

func (c *call) requestOptions(options *RequestOptions) *C.occonfig_request_options {
	options = orZero(options)
	return &C.occonfig_request_options{
		size:                C.sizeof_occonfig_request_options,
		namespace_:          c.optional(options.Namespace),
		subresource:         c.optional(options.Subresource),
		label_selector:      c.optional(options.LabelSelector),
		field_selector:      c.optional(options.FieldSelector),
		page_size:           size(options.PageSize),
		field_manager:       c.optional(options.FieldManager),
		force:               C.bool(options.Force),
		dry_run:             C.bool(options.DryRun),
		strict:              C.bool(options.Strict),
		patch_type:          C.occonfig_patch_type(options.PatchType),
		if_uid:              c.optional(options.IfUID),
		if_resource_version: c.optional(options.IfResourceVersion),
		propagation:         C.occonfig_propagation(options.Propagation),
	}
}

// target is what a request is aimed at.
type target struct {
	reader                     *C.occonfig_reader
	apiVersion, resource, name *C.char
}

// targetOf goes by T unless a resource is given. With no name it takes that of T's only object.
func targetOf[T any](c *call, reader *C.occonfig_reader, apiVersion, resource, name string) target {
	if apiVersion != "" || resource != "" {
		return target{reader, c.optional(apiVersion), c.optional(resource), c.optional(name)}
	}
	kind := c.typeMetaOf(reflect.TypeFor[T]())
	if kind == (typeMeta{}) {
		fail(errorf(ErrArgument, "%v does not tell its kind: set APIVersion and Resource in the options",
			reflect.TypeFor[T]()))
	}
	found := c.resolve(reader, kind)
	t := target{reader, found.api_version, found.resource, c.optional(name)}
	if builtin := C.occonfig_kind_get(found.api_version, found.kind); builtin != nil && name == "" {
		t.name = builtin.singleton
	}
	return t
}

func request[T any](ctx context.Context, c *call, r *Reader, name string, o *RequestOptions) target {
	return targetOf[T](c, c.reader(ctx, r), orZero(o).APIVersion, orZero(o).Resource, name)
}

// Get reads one object. Here and in the other requests, the name may be "" for a kind that has only
// one, such as Infrastructure.
func Get[T any](ctx context.Context, r *Reader, name string, options *RequestOptions) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	t := request[T](ctx, c, r, name, options)
	return decode[T](c, c.made(func(object **C.occonfig_object) C.occonfig_code {
		return C.occonfig_reader_get(object, t.reader, t.apiVersion, t.resource, t.name,
			c.requestOptions(options), c.error)
	}))
}

// List reads all pages of a resource.
func List[T any](ctx context.Context, r *Reader, options *RequestOptions) (_ []*T, err error) {
	c := begin()
	defer c.end(&err)
	t := request[T](ctx, c, r, "", options)
	return decodeAll[T](c, itemsOf(c.made(func(list **C.occonfig_object) C.occonfig_code {
		return C.occonfig_reader_list(list, t.reader, t.apiVersion, t.resource,
			c.requestOptions(options), c.error)
	})))
}

type verb int

const (
	create verb = iota
	update
	updateStatus
	apply
)

func write[T any](ctx context.Context, verb verb, r *Reader, object *T, o *RequestOptions) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	reader, tree, options := c.reader(ctx, r), c.object(object), c.requestOptions(o)
	return decode[T](c, c.made(func(stored **C.occonfig_object) C.occonfig_code {
		switch verb {
		case create:
			return C.occonfig_reader_create(stored, reader, tree, options, c.error)
		case update:
			return C.occonfig_reader_update(stored, reader, tree, options, c.error)
		case updateStatus:
			return C.occonfig_reader_update_status(stored, reader, tree, options, c.error)
		}
		return C.occonfig_reader_apply(stored, reader, tree, options, c.error)
	}))
}

// Create fails with ErrExists if the name is taken. Like every write, it leaves its argument alone
// and returns the object as the cluster now has it.
func Create[T any](ctx context.Context, r *Reader, object *T, options *RequestOptions) (*T, error) {
	return write(ctx, create, r, object, options)
}

// Update replaces an object, or fails with ErrConflict if its resourceVersion is stale. A struct
// with no meta.Unknown has lost the fields that it does not know: for those, use Modify.
func Update[T any](ctx context.Context, r *Reader, object *T, options *RequestOptions) (*T, error) {
	return write(ctx, update, r, object, options)
}

// UpdateStatus is Update for the status.
func UpdateStatus[T any](ctx context.Context, r *Reader, object *T, options *RequestOptions) (*T, error) {
	return write(ctx, updateStatus, r, object, options)
}

// Apply is a server-side apply.
func Apply[T any](ctx context.Context, r *Reader, object *T, options *RequestOptions) (*T, error) {
	return write(ctx, apply, r, object, options)
}

func (c *call) patchBody(patch any, options *RequestOptions) *C.occonfig_object {
	if _, isObject := patch.(*Object); isObject || orZero(options).PatchType != PatchJSON {
		return c.object(patch)
	}
	return c.parseJSON(encode(patch), typeMeta{})
}

// Patch applies a patch, by default a JSON merge patch. For one as text, pass a json.RawMessage.
func Patch[T any](ctx context.Context, r *Reader, name string, patch any, options *RequestOptions) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	t := request[T](ctx, c, r, name, options)
	return decode[T](c, c.made(func(stored **C.occonfig_object) C.occonfig_code {
		return C.occonfig_reader_patch(stored, t.reader, t.apiVersion, t.resource, t.name,
			c.patchBody(patch, options), c.requestOptions(options), c.error)
	}))
}

// Post sends an Eviction or a TokenRequest to a subresource of the T with that name, and returns the
// answer. It fails with ErrBlocked if a disruption budget forbids an eviction for now.
func Post[T any](ctx context.Context, r *Reader, name, subresource string, body any, options *RequestOptions) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	t := request[T](ctx, c, r, name, options)
	return decode[Object](c, c.made(func(answer **C.occonfig_object) C.occonfig_code {
		return C.occonfig_reader_post(answer, t.reader, t.apiVersion, t.resource, t.name,
			c.text(subresource), c.object(body), c.requestOptions(options), c.error)
	}))
}

// Delete deletes an object, and by default in the background what it owns.
func Delete[T any](ctx context.Context, r *Reader, name string, options *RequestOptions) (err error) {
	c := begin()
	defer c.end(&err)
	t := request[T](ctx, c, r, name, options)
	c.check(C.occonfig_reader_delete(t.reader, t.apiVersion, t.resource, t.name,
		c.requestOptions(options), c.error))
	return nil
}

// Modify reads an object, changes it as [Edit] does, and writes it back unless nothing changed. It
// starts over when someone else wrote in between, so the function may run many times. An error
// from the function is returned as it is.
func Modify[T any](ctx context.Context, r *Reader, name string, edit func(*T) error, options *RequestOptions) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	t := request[T](ctx, c, r, name, options)
	data := c.callback(func(current *C.occonfig_object) (changed *C.occonfig_object) {
		c.shield(func() { changed = edited(c, current, edit) })
		return changed
	})
	return decode[T](c, c.made(func(stored **C.occonfig_object) C.occonfig_code {
		return C.occonfig_reader_modify(stored, t.reader, t.apiVersion, t.resource, t.name,
			C.occonfig_modify_fn(C.occonfigGoModify), data, c.requestOptions(options), c.error)
	}))
}

//export occonfigGoModify
func occonfigGoModify(changed **C.occonfig_object, current *C.occonfig_object, data unsafe.Pointer,
	error **C.occonfig_error) C.occonfig_code {
	tree := callbackOf[func(*C.occonfig_object) *C.occonfig_object](data)(current)
	if tree == nil {
		return C.give_up(error)
	}
	*changed = C.occonfig_object_ref(tree)
	return C.OCCONFIG_OK
}
