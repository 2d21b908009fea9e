package occonfig

// #include <occonfig/watch.h>
import "C"

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"
	"time"
)

// Watcher is a cached copy of one object, or of all of a resource. It has no goroutine: it stays
// current while one ranges over Changes or calls Run. It recovers from outages by itself.
//
// Only one Run or one loop over Changes may be active. Another fails at once with ErrArgument.
type Watcher[T any] struct{ *watcher }

type watcher struct {
	handle    *handle[*C.occonfig_watch]
	ctx       context.Context
	scope     scope
	name      string
	advancing atomic.Bool
}

// WatchOptions are for Watch.
type WatchOptions struct {
	APIVersion, Resource string // as in RequestOptions
	Namespace            string
	LabelSelector        string // these two only when there is no name
	FieldSelector        string
	PollInterval         time.Duration // when the user may not watch; 30 s by default
	Silence              time.Duration // after which a connection counts as dead; 90 s by default
	FillTimeout          time.Duration // of the wait for the cache to fill; none by default
}

// Change has no Before for an object that appeared, and no After for one that went.
type Change[T any] struct{ Before, After *T }

// Watch follows the object with that name, which need not exist yet, until the context ends. With
// "" it follows a kind's only object, or else all. It returns once the cache is filled.
func Watch[T any](ctx context.Context, r *Reader, name string, options *WatchOptions) (_ *Watcher[T], err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)

	var watch *C.occonfig_watch
	scope := c.newScope(ctx, r)
	c.later(func() {
		if watch == nil {
			scope.release()
		}
	})
	t := targetOf[T](c, scope.use(c), options.APIVersion, options.Resource, name)
	if name == "" && options.LabelSelector+options.FieldSelector != "" {
		t.name = nil
	}
	c.check(C.occonfig_watch_open(&watch, t.reader, t.apiVersion, t.resource, t.name, &C.occonfig_watch_options{
		size:             C.sizeof_occonfig_watch_options,
		namespace_:       c.optional(options.Namespace),
		label_selector:   c.optional(options.LabelSelector),
		field_selector:   c.optional(options.FieldSelector),
		poll_interval_ms: milliseconds(options.PollInterval),
		silence_ms:       milliseconds(options.Silence),
		fill_timeout_ms:  milliseconds(options.FillTimeout),
	}, c.error))

	handle := own(watch, func(watch *C.occonfig_watch) {
		C.occonfig_watch_close(watch)
		scope.release()
	})
	return &Watcher[T]{&watcher{handle: handle, ctx: ctx, scope: scope, name: C.GoString(t.name)}}, nil
}

func (w *Watcher[T]) state() *watcher { return orZero(orZero(w).watcher) }

func (w *Watcher[T]) use(c *call) *C.occonfig_watch {
	c.ctx = w.state().ctx
	return w.state().handle.use(c)
}

// Close also ends Changes and Run, with ErrClosed. The error is always nil.
func (w *Watcher[T]) Close() error {
	w.state().handle.close()
	w.state().scope.cancel()
	return nil
}

// Changes yields each change once, the objects that were there at first included. An ErrType comes
// with its change and the sequence goes on; any other error is its last.
func (w *Watcher[T]) Changes() iter.Seq2[Change[T], error] {
	return func(yield func(Change[T], error) bool) {
		if err := w.claim(); err != nil {
			yield(Change[T]{}, err)
			return
		}
		defer w.advancing.Store(false)
		for {
			change, err := w.next()
			if !yield(change, err) || err != nil && !errors.Is(err, ErrType) {
				return
			}
		}
	}
}

func (w *Watcher[T]) next() (_ Change[T], err error) {
	c := begin()
	defer c.end(&err)
	var before, after *C.occonfig_object
	w.advance(c, func(watch *C.occonfig_watch) C.occonfig_code {
		return C.occonfig_watch_next(&before, &after, watch, -1, c.error)
	})
	both, err := decodeAll[T](c, []*C.occonfig_object{c.hold(after), c.hold(before)})
	return Change[T]{Before: both[1], After: both[0]}, err
}

// Run keeps the cache current until the context ends or the watcher is closed, and says which.
func (w *Watcher[T]) Run() (err error) {
	if err := w.claim(); err != nil {
		return err
	}
	defer w.advancing.Store(false)
	c := begin()
	defer c.end(&err)
	w.advance(c, func(watch *C.occonfig_watch) C.occonfig_code {
		return C.occonfig_watch_run(watch, nil, nil, c.error)
	})
	return nil
}

// claim makes the caller the one who advances the watch: two would take each other's changes.
func (w *Watcher[T]) claim() (err error) {
	c := begin()
	defer c.end(&err)
	w.use(c)
	if !w.advancing.CompareAndSwap(false, true) {
		return errorf(ErrArgument, "the watcher is already in Run or in a loop over Changes")
	}
	return nil
}

func (w *Watcher[T]) advance(c *call, wait func(*C.occonfig_watch) C.occonfig_code) {
	if err := c.outcome(wait(w.use(c))); err != nil {
		w.use(c) // fails if it was Close that canceled
		fail(err)
	}
}

// Get returns a cached object, or ErrNotFound. The namespace is needed only if the watch spans
// several, and the name only if it follows several objects.
func (w *Watcher[T]) Get(namespace, name string) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	watch := w.use(c)
	if name == "" {
		name = w.name
	}
	return decode[T](c, c.made(func(object **C.occonfig_object) C.occonfig_code {
		return C.occonfig_watch_get(object, watch, c.optional(namespace), c.optional(name), c.error)
	}))
}

// List returns a copy of the cache, by namespace and name.
func (w *Watcher[T]) List() (_ []*T, err error) {
	c := begin()
	defer c.end(&err)
	return decodeAll[T](c, itemsOf(c.made(func(list **C.occonfig_object) C.occonfig_code {
		return C.occonfig_watch_list(list, w.use(c), c.error)
	})))
}

// Check is nil while the cache is current, and otherwise the failure that the watch is retrying.
func (w *Watcher[T]) Check() (err error) {
	c := begin()
	defer c.end(&err)
	c.check(C.occonfig_watch_check(w.use(c), c.error))
	return nil
}

// Polling tells whether it polls, because the user may not watch or the reader cannot.
func (w *Watcher[T]) Polling() (polling bool) {
	w.state().handle.ifOpen(func(watch *C.occonfig_watch) {
		polling = bool(C.occonfig_watch_is_polling(watch))
	})
	return polling
}
