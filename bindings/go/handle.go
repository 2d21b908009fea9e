package occonfig

import (
	"runtime"
	"sync"
)

// handle owns something of C's. It is freed when it has been closed, or has become unreachable,
// and the last call that uses it has ended. A nil handle is closed.
type handle[P any] struct {
	owned *owned[P]
	lease *loggerLease // of a reader, and of those made from it
}

type owned[P any] struct {
	pointer P
	free    func(P)

	mutex  sync.Mutex
	users  int
	closed bool
}

func own[P any](pointer P, free func(P)) *handle[P] {
	h := &handle[P]{owned: &owned[P]{pointer: pointer, free: free}}
	runtime.AddCleanup(h, (*owned[P]).close, h.owned)
	return h
}

// use lends the pointer until the call ends.
func (h *handle[P]) use(c *call) P {
	if h == nil || !h.owned.enter() {
		fail(ErrClosed)
	}
	c.later(func() {
		h.owned.leave()
		runtime.KeepAlive(h.lease)
	})
	return h.owned.pointer
}

// ifOpen lends the pointer to a function, unless the handle is closed.
func (h *handle[P]) ifOpen(use func(P)) {
	if h != nil && h.owned.enter() {
		defer h.owned.leave()
		use(h.owned.pointer)
	}
	runtime.KeepAlive(h)
}

func (h *handle[P]) close() {
	if h != nil {
		h.owned.close()
	}
}

func (o *owned[P]) enter() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.closed {
		o.users++
	}
	return !o.closed
}

func (o *owned[P]) leave() {
	o.mutex.Lock()
	o.users--
	last := o.closed && o.users == 0
	o.mutex.Unlock()
	if last {
		o.free(o.pointer)
	}
}

func (o *owned[P]) close() {
	if o.enter() {
		o.mutex.Lock()
		o.closed = true
		o.mutex.Unlock()
		o.leave()
	}
}
