// Makes things and drops them. For each kind of cycle it prints the resident KiB, the KiB in use on
// C's heap and on Go's, and the open descriptors, after a fifth of the cycles and after all.
package main

// #include <malloc.h>
import "C"

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"occonfig.example/occonfig"
	"occonfig.example/occonfig/meta"
	v1 "occonfig.example/occonfig/v1"
)

var text = []byte(`{"apiVersion": "config.openshift.io/v1", "kind": "Proxy",
	"metadata": {"name": "cluster"}, "spec": {"noProxy": "a"}}`)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func usage() string {
	var heap C.size_t
	for steady := 0; steady < 5; steady++ { // cleanups run in the background
		runtime.GC()
		time.Sleep(20 * time.Millisecond)
		if now := C.mallinfo2().uordblks / 1024; now != heap {
			heap, steady = now, 0
		}
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	var size, resident int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &resident))
	descriptors := len(must(os.ReadDir("/proc/self/fd")))
	return fmt.Sprint(resident*os.Getpagesize()/1024, heap, stats.HeapAlloc/1024, descriptors)
}

func churn(name string, cycles int, cycle func(int)) {
	var early string
	for i := range cycles {
		if cycle(i); i == cycles/5 {
			early = usage()
		}
	}
	fmt.Println(name, early, usage())
}

func main() {
	// Enough cycles for a leak of 8 bytes in either branch to exceed the test's bounds.
	churn("parse", 200_000, func(i int) {
		if i%2 == 0 {
			must(occonfig.Parse[v1.Proxy](text, nil))
		} else {
			must(occonfig.Parse[occonfig.Object](text, nil))
		}
	})

	schema, proxy := must(occonfig.BuiltinSchema(nil)), must(occonfig.Parse[v1.Proxy](text, nil))
	churn("readers", 5_000, func(i int) {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		fake := must(occonfig.NewFake(&occonfig.FakeOptions{Schema: schema}))
		reader := must(fake.Open("", nil))
		must(occonfig.Create(ctx, reader, proxy, nil))
		watcher := must(occonfig.Watch[v1.Proxy](ctx, reader, "", nil))
		must(occonfig.Modify(ctx, reader, "", func(proxy *v1.Proxy) error {
			proxy.Spec.NoProxy = meta.Ptr("b")
			return nil
		}, nil))
		must(schema.Validate(proxy, nil))
		if _, err := occonfig.Watch[v1.Build](ctx, reader, "a/b", nil); err == nil {
			panic("a failure was wanted")
		}
		if i%100 != 0 { // the rest is left to the collector
			must(0, errors.Join(fake.Close(), reader.Close(), watcher.Close()))
		}
	})
	runtime.KeepAlive(schema) // or its release would offset a leak in the last figures
}
