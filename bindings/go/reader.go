package occonfig

// #include <occonfig/reader.h>
import "C"

import "context"

// Reader reads and writes the objects of a live cluster, an archive or a fake.
type Reader struct{ handle *readerHandle }

type readerHandle = handle[*C.occonfig_reader]

func (c *call) openReader(open func(**C.occonfig_reader) C.occonfig_code) *readerHandle {
	var reader *C.occonfig_reader
	c.check(open(&reader))
	return own(reader, func(reader *C.occonfig_reader) { C.occonfig_reader_close(reader) })
}

// Close lets the calls that are running finish, and its watches go on. The error is always nil.
func (r *Reader) Close() error {
	orZero(r).handle.close()
	return nil
}

// scope is a reader of its own that is canceled with a context.
type scope struct {
	*readerHandle
	stop func() bool
}

func (c *call) newScope(ctx context.Context, r *Reader) scope {
	if ctx == nil {
		fail(errorf(ErrArgument, "a context is needed, and nil was given"))
	}
	c.ctx = ctx
	s := scope{readerHandle: c.openReader(func(derived **C.occonfig_reader) C.occonfig_code {
		return C.occonfig_reader_derive(derived, orZero(r).handle.use(c), 0, c.error)
	})}
	s.lease = r.handle.lease
	s.stop = context.AfterFunc(ctx, s.cancel)
	if ctx.Err() != nil {
		s.cancel() // now, and not in a moment
	}
	return s
}

func (s scope) cancel() {
	s.ifOpen(func(reader *C.occonfig_reader) { C.occonfig_reader_cancel(reader) })
}

func (s scope) release() {
	s.stop()
	s.close()
}

func (c *call) scope(ctx context.Context, r *Reader) scope {
	s := c.newScope(ctx, r)
	c.later(s.release)
	return s
}

// reader lends the call a reader that is canceled with ctx.
func (c *call) reader(ctx context.Context, r *Reader) *C.occonfig_reader {
	if ctx != nil && ctx.Done() == nil {
		return orZero(r).handle.use(c)
	}
	return c.scope(ctx, r).use(c)
}

// Namespace is that of the kubeconfig's context or of the pod, or else "default"; "" after Close.
func (r *Reader) Namespace() (namespace string) {
	orZero(r).handle.ifOpen(func(reader *C.occonfig_reader) {
		namespace = C.GoString(C.occonfig_reader_namespace(reader))
	})
	return namespace
}

// Server is the URL of the API server; "" if the reader has none, and after Close.
func (r *Reader) Server() (server string) {
	orZero(r).handle.ifOpen(func(reader *C.occonfig_reader) {
		server = C.GoString(C.occonfig_reader_server(reader))
	})
	return server
}

// GetPath reads the JSON at a path that is no resource, such as "/version". The path is sent as it
// is, so it must be escaped already.
func (r *Reader) GetPath(ctx context.Context, path string) (_ *Object, err error) {
	c := begin()
	defer c.end(&err)
	return decode[Object](c, c.made(func(object **C.occonfig_object) C.occonfig_code {
		return C.occonfig_reader_get_path(object, c.reader(ctx, r), c.text(path), c.error)
	}))
}

// Resource is where a cluster keeps the objects of a kind.
type Resource struct {
	APIVersion, Kind, Resource string
	Namespaced                 bool
}

// Resolve finds a kind's resource, or fails with ErrNotServed.
func (r *Reader) Resolve(ctx context.Context, apiVersion, kind string) (_ *Resource, err error) {
	c := begin()
	defer c.end(&err)
	found := c.resolve(c.reader(ctx, r), typeMeta{apiVersion, kind})
	return result[Resource](c, found.raw), nil
}

func (c *call) resolve(reader *C.occonfig_reader, kind typeMeta) *C.occonfig_resource {
	var found *C.occonfig_resource
	c.check(C.occonfig_reader_resolve(&found, reader, c.text(kind.apiVersion), c.text(kind.kind), c.error))
	c.later(func() { C.occonfig_resource_free(found) })
	return found
}
