package occonfig

import (
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// callback is the `data` that leads an exported function back to fn.
func (c *call) callback(fn any) unsafe.Pointer {
	id := cgo.NewHandle(fn)
	c.later(id.Delete)
	return unsafe.Pointer(pin(c, id))
}

func callbackOf[Fn any](data unsafe.Pointer) Fn { return (*cgo.Handle)(data).Value().(Fn) }

// shield runs the caller's code under C's frames, and tells whether it returned. If it panics or
// calls runtime.Goexit, as t.Fatal does, no more is run, and check does the same once C is left.
// Only another goroutine can contain a Goexit.
func (c *call) shield(fn func()) bool {
	if c.escaped != nil {
		return false
	}
	done := make(chan func())
	go func() {
		escaped := runtime.Goexit
		defer func() {
			if raised := recover(); raised != nil {
				escaped = func() { panic(raised) }
			}
			done <- escaped
		}()
		fn()
		escaped = nil
	}()
	c.escaped = <-done
	return c.escaped == nil
}
