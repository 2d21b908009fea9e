package occonfig

/*
#include <occonfig/loop.h>

bool occonfigGoGates(occonfig_features *, occonfig_features *, void *);
bool occonfigGoTLS(occonfig_tls *, occonfig_tls *, void *);
*/
import "C"

import (
	"context"
	"unsafe"
)

// Settings says what FollowSettings is to follow. Each callback that is not nil gets the settings
// when they are first known, with before nil, and after each change. It returns false to stop.
type Settings struct {
	FeatureGates func(before, after *Features) bool
	Version      string // of the gates; by default the one that the cluster is heading to

	TLS        func(before, after *TLSSettings) bool
	TLSOptions TLSOptions
}

// StopOnChange is a callback for a program that restarts to take up new settings.
func StopOnChange[T any](before, _ *T) bool { return before == nil }

// Needs are the rights that FollowSettings takes to see a change at once.
func (s Settings) Needs() (_ []Need, err error) {
	c := begin()
	defer c.end(&err)
	var count C.size_t
	needs := C.occonfig_loop_needs(&count, c.settingsLoop(nil, &s))
	return each(unsafe.Slice(needs, count), func(need C.occonfig_need) Need {
		return Need{Verbs: C.GoString(need.verbs), Resource: C.GoString(need.resource), Name: C.GoString(need.name)}
	}), nil
}

// FollowSettings follows the feature gates and the TLS profile until a callback returns false, or
// fails when ctx ends. ErrTimeout if they are not known within two minutes.
func (r *Reader) FollowSettings(ctx context.Context, settings Settings) (err error) {
	c := begin()
	defer c.end(&err)
	c.check(C.occonfig_loop_run(c.settingsLoop(c.reader(ctx, r), &settings), c.error))
	return nil
}

type following struct {
	*call
	*Settings
}

func (c *call) settingsLoop(reader *C.occonfig_reader, s *Settings) (loop *C.occonfig_loop) {
	if s.FeatureGates == nil && s.TLS == nil {
		fail(errorf(ErrArgument, "the settings have no callback"))
	}
	c.check(C.occonfig_loop_new(&loop, reader, &C.occonfig_loop_options{
		size: C.sizeof_occonfig_loop_options,
		data: c.callback(following{c, s}),
	}, c.error))
	c.later(func() { C.occonfig_loop_free(loop) })
	if s.FeatureGates != nil {
		c.check(C.occonfig_loop_watch_feature_gates(loop, c.optional(s.Version), C.occonfig_feature_gates_fn(C.occonfigGoGates), c.error))
	}
	if s.TLS != nil {
		c.check(C.occonfig_loop_watch_tls(loop, &C.occonfig_tls_options{
			size:           C.sizeof_occonfig_tls_options,
			release:        c.optional(s.TLSOptions.Release),
			only_if_strict: C.bool(s.TLSOptions.OnlyIfStrict),
		}, C.occonfig_tls_fn(C.occonfigGoTLS), c.error))
	}
	return loop
}

func tell[T any](c *call, changed func(before, after *T) bool, before, after *C.occonfig_value) (goOn C.bool) {
	c.shield(func() {
		var old *T
		if before != nil {
			old = result[T](c, before)
		}
		goOn = C.bool(changed(old, result[T](c, after)))
	})
	return goOn
}

//export occonfigGoGates
func occonfigGoGates(before, after *C.occonfig_features, data unsafe.Pointer) C.bool {
	f := callbackOf[following](data)
	return tell(f.call, f.FeatureGates, orZero(before).raw, after.raw)
}

//export occonfigGoTLS
func occonfigGoTLS(before, after *C.occonfig_tls, data unsafe.Pointer) C.bool {
	f := callbackOf[following](data)
	return tell(f.call, f.TLS, orZero(before).raw, after.raw)
}
