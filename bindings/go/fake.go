package occonfig

// #include <occonfig/archive.h>
// #include <occonfig/fake.h>
import "C"

import (
	"time"
	"unsafe"
)

// Fake is a cluster in memory, whose readers validate, default, version, watch and authorize as a
// server does. Package occonfigtest makes one for a test.
//
// A user is a name such as "system:serviceaccount:NAMESPACE:NAME", or "" for the administrator.
type Fake struct{ handle *handle[*C.occonfig_fake] }

// FakeOptions are for NewFake.
type FakeOptions struct {
	Schema         *Schema   // the newest release's by default
	UncheckedSeeds bool      // store seeds as they are: masked, partial or invalid
	Now            time.Time // a fixed time for timestamps
	Admission      bool      // refuse the requests that OpenShift's admission plugins refuse
}

// NewFake makes an empty cluster.
func NewFake(options *FakeOptions) (_ *Fake, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	given := C.occonfig_fake_options{
		size:            C.sizeof_occonfig_fake_options,
		schema:          c.optionalSchema(options.Schema),
		unchecked_seeds: C.bool(options.UncheckedSeeds),
		admission:       C.bool(options.Admission),
	}
	if !options.Now.IsZero() {
		given.now = C.int64_t(options.Now.Unix())
	}
	var fake *C.occonfig_fake
	c.check(C.occonfig_fake_new(&fake, &given, c.error))
	return &Fake{own(fake, func(fake *C.occonfig_fake) { C.occonfig_fake_free(fake) })}, nil
}

// Close leaves the fake's readers working. The error is always nil.
func (f *Fake) Close() error {
	orZero(f).handle.close()
	return nil
}

func (f *Fake) use(c *call) *C.occonfig_fake { return orZero(f).handle.use(c) }

// FakeOpenOptions are for Fake.Open.
type FakeOpenOptions struct {
	Groups    []string // besides those that authentication adds
	Namespace string   // the reader's; by default a service account's own
}

// Open makes a reader with the rights that the fake's roles and bindings give the user.
func (f *Fake) Open(user string, options *FakeOpenOptions) (_ *Reader, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	return (&Reader{c.openReader(func(reader **C.occonfig_reader) C.occonfig_code {
		return C.occonfig_fake_open(reader, f.use(c), c.optional(user), &C.occonfig_fake_open_options{
			size:       C.sizeof_occonfig_fake_open_options,
			groups:     c.texts(options.Groups),
			namespace_: c.optional(options.Namespace),
		}, c.error)
	})}).logTo(nil), nil
}

// Put creates or replaces objects, status included. Watches see that, and the log does not.
func (f *Fake) Put(objects ...any) (err error) {
	c := begin()
	defer c.end(&err)
	fake := f.use(c)
	for _, tree := range c.flatten(objects...) {
		c.check(C.occonfig_fake_put(fake, tree, c.error))
	}
	return nil
}

// Load is Put for all that OpenArchive finds at the path.
func (f *Fake) Load(path string) (err error) {
	c := begin()
	defer c.end(&err)
	fake, groups := f.use(c), c.texts([]string{"*"})
	if packs := c.packs([]string{path}, groups); packs.len > 0 {
		c.loadPacked(fake, path, &C.occonfig_archive_options{
			size: C.sizeof_occonfig_archive_options, groups: groups, packs: packs,
		})
	} else {
		c.check(C.occonfig_fake_load(fake, c.text(path), c.error))
	}
	return nil
}

func (c *call) loadPacked(fake *C.occonfig_fake, path string, options *C.occonfig_archive_options) {
	var reader *C.occonfig_reader
	c.check(C.occonfig_archive_open(&reader, c.text(path), options, c.error))
	defer C.occonfig_reader_close(reader)

	found := C.occonfig_archive_describe(reader)
	if found.partial {
		fail(copyError(*found.faults.items))
	}
	for _, object := range unsafe.Slice(found.contents.items, found.contents.len) {
		c.check(C.occonfig_fake_put(fake, object, c.error))
	}
}

// Grant gives a user these rights, in place of those from an earlier call.
func (f *Fake) Grant(user string, needs ...Need) (err error) {
	c := begin()
	defer c.end(&err)
	c.check(C.occonfig_fake_grant(f.use(c), c.optional(user), c.needs(needs), size(len(needs)), c.error))
	return nil
}

// InjectOptions say which requests are to fail; "" matches any.
type InjectOptions struct {
	Verb, Resource, Subresource, Name string
	Skip                              int    // how many to let through first
	Times                             int    // once by default; negative for ever
	Message                           string // the cause that the error gives
	User, UserGroup                   string // who asks, and a group that this user is in
	Group                             string // the resource's API group, or CoreGroup
	Namespace                         string
}

// Inject makes requests that RBAC allows fail with the code.
func (f *Fake) Inject(code Code, options *InjectOptions) (err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	group := c.optional(options.Group)
	if options.Group == CoreGroup {
		group = c.text("")
	}
	c.check(C.occonfig_fake_inject(f.use(c), C.occonfig_code(code), &C.occonfig_inject_options{
		size:        C.sizeof_occonfig_inject_options,
		verb:        c.optional(options.Verb),
		resource:    c.optional(options.Resource),
		subresource: c.optional(options.Subresource),
		name:        c.optional(options.Name),
		skip:        size(options.Skip),
		times:       C.size_t(max(options.Times, -1)), // SIZE_MAX
		message:     c.optional(options.Message),
		user:        c.optional(options.User),
		user_group:  c.optional(options.UserGroup),
		group:       group,
		namespace_:  c.optional(options.Namespace),
	}, c.error))
	return nil
}

// Restart ends every watch and forgets all history, as a server's restart does.
func (f *Fake) Restart() {
	orZero(f).handle.ifOpen(func(fake *C.occonfig_fake) { C.occonfig_fake_restart(fake) })
}

// Reset empties the log, and drops the injected faults that are left.
func (f *Fake) Reset() {
	orZero(f).handle.ifOpen(func(fake *C.occonfig_fake) { C.occonfig_fake_reset(fake) })
}

// Call is one request in a fake's log.
type Call struct {
	User string
	Right
	Code string // "OK", or as Code.Error gives it
}

// Calls returns the requests so far, oldest first, without discovery.
func (f *Fake) Calls() (_ []Call, err error) {
	c := begin()
	defer c.end(&err)
	var calls *C.occonfig_calls
	c.check(C.occonfig_fake_calls(&calls, f.use(c), c.error))
	defer C.occonfig_calls_free(calls)
	return *result[[]Call](c, calls.raw), nil
}

// UsedRoles is Roles for the requests in the log that the user made and RBAC allowed.
func (f *Fake) UsedRoles(user string, options *RoleOptions) (_ []*Object, err error) {
	c := begin()
	defer c.end(&err)
	return decodeAll[Object](c, itemsOf(c.made(func(list **C.occonfig_object) C.occonfig_code {
		return C.occonfig_fake_used_roles(list, f.use(c), c.optional(user), c.roleOptions(options), c.error)
	})))
}
