package occonfig_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"

	oc "occonfig.example/occonfig"
	"occonfig.example/occonfig/meta"
	"occonfig.example/occonfig/occonfigtest"
	v1 "occonfig.example/occonfig/v1"
)

func recovered(run func()) (raised any) {
	defer func() { raised = recover() }()
	run()
	return nil
}

func TestEveryMethodTakesNilZeroAndClosed(t *testing.T) {
	cluster := occonfigtest.New(t, sample)
	reader := cluster.Admin()
	watcher := must(oc.Watch[v1.Proxy](t.Context(), reader, "", nil))
	ok(errors.Join(watcher.Close(), reader.Close(), cluster.Close()))

	for _, closed := range []any{reader, watcher, cluster.Fake, &oc.Object{}, &oc.Schema{}, &oc.Policy{}, &oc.OperandPlan{}} {
		pointer := reflect.TypeOf(closed)
		for _, receiver := range []reflect.Value{reflect.ValueOf(closed), reflect.New(pointer.Elem()), reflect.Zero(pointer)} {
			for i := range pointer.NumMethod() {
				name, method := pointer.Method(i).Name, receiver.Method(i)
				if name == "MarshalJSON" { // encoding/json sees to nil
					continue
				}
				results := callWithZeros(t, method)
				if last := len(results) - 1; last >= 0 && results[last] == nil && name != "Close" {
					t.Errorf("%v.%s did not fail", pointer, name)
				}
			}
		}
	}
	fails(t, errOf(oc.Get[v1.Proxy](t.Context(), reader, "", nil)), oc.ErrClosed, "")
	same(t, fails(t, errOf(oc.Watch[v1.Proxy](t.Context(), nil, "", nil)), oc.ErrClosed, "").Code, oc.ErrArgument)
	for _, err := range watcher.Changes() {
		fails(t, err, oc.ErrClosed, "")
	}
}

func callWithZeros(t *testing.T, method reflect.Value) (results []any) {
	var arguments []reflect.Value
	for i := range method.Type().NumIn() {
		if in := method.Type().In(i); in == reflect.TypeFor[context.Context]() {
			arguments = append(arguments, reflect.ValueOf(t.Context()))
		} else if !method.Type().IsVariadic() || i < method.Type().NumIn()-1 {
			arguments = append(arguments, reflect.Zero(in))
		}
	}
	for _, result := range method.Call(arguments) {
		results = append(results, result.Interface())
	}
	return results
}

func TestBadArguments(t *testing.T) {
	type cycle struct{ Next *cycle }
	loop := &cycle{}
	loop.Next = loop
	ctx, reader := t.Context(), occonfigtest.New(t, sample).Admin()

	for i, err := range []error{
		errOf(oc.Load[oc.Object](sample+"proxy.yaml\x00.bak", nil)),
		errOf(oc.Get[v1.Proxy](ctx, reader, "cluster\x00x", nil)),
		errOf(oc.Watch[v1.Proxy](ctx, reader, "", &oc.WatchOptions{Namespace: "\x00"})),
		errOf(oc.Connect(&oc.ConnectOptions{AsGroups: []string{"a\x00"}})),
		reader.Preflight(ctx, oc.Need{Verbs: "get\x00", Resource: "proxies"}),
		errOf(oc.Get[v1.Proxy](nil, reader, "", nil)),
		errOf(oc.Get[oc.Object](ctx, reader, "cluster", nil)),
		errOf(oc.Get[v1.ClusterOperator](ctx, reader, "", nil)),
		oc.Delete[v1.ClusterOperator](ctx, reader, "", nil),
		errOf(oc.List[v1.Proxy](ctx, reader, &oc.RequestOptions{PageSize: -1})),
		errOf(oc.Create[v1.Proxy](ctx, reader, nil, nil)),
		errOf(oc.Modify[v1.Proxy](ctx, reader, "", nil, nil)),
		errOf(oc.Marshal(parse("a: b"), 99)),
		errOf(must(oc.BuiltinSchema(nil)).Validate(parse("a: b"), &oc.ValidateOptions{Request: -1})),
		errOf(oc.ReportOperator(ctx, reader, operator("name: a"), 99, nil)),
		errOf(oc.From(nil)),
		errOf(oc.From("kind: Proxy")),
		errOf(oc.From([]byte("kind: Proxy"))),
		errOf(oc.From([]any{nil})),
		errOf(oc.From(loop)),
		errOf(oc.From(map[string]any{"a": func() {}})),
	} {
		if !errors.Is(err, oc.ErrArgument) {
			t.Errorf("case %d: %v", i, err)
		}
	}

	endless := []any{nil}
	endless[0] = endless
	fails(t, errOf(oc.From(endless)), oc.ErrArgument, "")
	var ring any
	ring = &ring
	fails(t, errOf(oc.From(ring)), oc.ErrArgument, "no object")
}

func TestChildrenOutliveTheirParents(t *testing.T) {
	fake := must(oc.NewFake(&oc.FakeOptions{Schema: must(oc.BuiltinSchema(nil))}))
	ok(fake.Load(sample))
	reader, writer := must(fake.Open("", nil)), must(fake.Open("", nil))
	wrapper := must(reader.WithFallback())
	item := must(oc.List[oc.Object](t.Context(), reader, in("proxies")))[0]
	watcher := must(oc.Watch[v1.ClusterOperator](t.Context(), reader, "late", nil))
	ok(errors.Join(fake.Close(), reader.Close(), reader.Close()))
	runtime.GC()
	runtime.GC()

	must(oc.Create(t.Context(), writer, operator("name: late"), nil))
	same(t, nextChange(watcher, namePointer), "->late")
	same(t, must(watcher.Get("", "")).GetName(), "late")
	same(t, must(oc.Get[v1.Proxy](t.Context(), wrapper, "", nil)).GetName(), item.Name())
}

func TestCloseRacesWithCalls(t *testing.T) {
	cluster := occonfigtest.New(t, sample)
	for range 30 {
		ctx, cancel := context.WithCancel(t.Context())
		reader := cluster.Admin()
		watcher := must(oc.Watch[v1.Proxy](t.Context(), reader, "", nil))
		var started, done sync.WaitGroup
		for _, call := range []func() error{
			func() error { return errOf(oc.Get[v1.Proxy](ctx, reader, "", nil)) },
			func() error { return errOf(reader.Status(context.Background())) },
			func() error { return errOf(watcher.List()) },
			watcher.Check, watcher.Run,
		} {
			started.Add(1)
			done.Add(1)
			go func() {
				defer done.Done()
				started.Done()
				err := call()
				for ; err == nil; err = call() {
					runtime.Gosched()
				}
				if !errors.Is(err, oc.ErrClosed) && !errors.Is(err, oc.ErrCanceled) {
					t.Error(err)
				}
			}()
		}
		started.Wait()
		go cancel()
		go reader.Close()
		go watcher.Close()
		done.Wait()
	}
}

func TestAWatcherAdvancesForOneCaller(t *testing.T) {
	cluster := occonfigtest.New(t, operator("name: a"))
	watcher := must(oc.Watch[v1.ClusterOperator](t.Context(), cluster.Admin(), "", nil))
	refusesOthers := func() {
		var seen []error
		for _, err := range watcher.Changes() {
			seen = append(seen, err)
		}
		same(t, len(seen), 1)
		fails(t, seen[0], oc.ErrArgument, "already")
		fails(t, watcher.Run(), oc.ErrArgument, "already")
	}
	for _, err := range watcher.Changes() {
		ok(err)
		refusesOthers()
		break
	}

	ended := make(chan error, 1)
	go func() { ended <- watcher.Run() }()
	cluster.Seed(operator("name: b"))
	for errOf(watcher.Get("", "b")) != nil && len(ended) == 0 { // only Run can bring it in
		time.Sleep(time.Millisecond)
	}
	same(t, len(ended), 0)
	refusesOthers()
	ok(watcher.Close())
	fails(t, <-ended, oc.ErrClosed, "")
}

func TestADeadlineEndsARequest(t *testing.T) {
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	ok(os.WriteFile(path, fmt.Appendf(nil, `{current-context: a, contexts: [{name: a, context: {cluster: a}}],
		clusters: [{name: a, cluster: {server: "http://%s"}}]}`, silent.Addr()), 0o600))
	reader := must(oc.Connect(&oc.ConnectOptions{Kubeconfig: path, Timeout: time.Hour}))
	defer reader.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := reader.GetPath(ctx, "/version")
	fails(t, err, context.DeadlineExceeded, "")
	fails(t, err, oc.ErrTimeout, "")
}

func TestAWatchEndsWithItsContext(t *testing.T) {
	cluster := occonfigtest.NewWithOptions(t, &oc.FakeOptions{UncheckedSeeds: true},
		config("ClusterOperator", "metadata: {name: a}, status: {versions: 1}"))
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	why := errors.New("enough")

	var seen []error
	for change, err := range must(oc.Watch[v1.ClusterOperator](ctx, cluster.Admin(), "", nil)).Changes() {
		seen = append(seen, err)
		switch change.After.GetName() {
		case "a":
			cluster.Restart()
			cluster.Seed(operator("name: b"))
		case "b":
			cancel(why)
		}
	}
	same(t, len(seen), 3)
	fails(t, seen[0], oc.ErrType, "status.versions")
	ok(seen[1])
	fails(t, seen[2], context.Canceled, "")
	fails(t, seen[2], why, "")
}

func TestCallbacksMayDoAnything(t *testing.T) {
	ctx, cluster := t.Context(), occonfigtest.New(t, sample)
	reader := cluster.Admin()
	modify := func(edit func(*v1.Proxy) error) error { return errOf(oc.Modify(ctx, reader, "", edit, nil)) }

	mine := errors.New("mine")
	same(t, modify(func(*v1.Proxy) error { return mine }), mine)
	same(t, recovered(func() { modify(func(*v1.Proxy) error { panic("mine") }) }), "mine")
	same(t, recovered(func() {
		oc.UpdatesFrom(load(fixtures+"go/graph.json"), "4.18.1",
			&oc.UpdatesOptions{Evaluate: func(string) oc.Exposure { panic("mine") }})
	}), "mine")

	returned := make(chan bool)
	go func() {
		defer close(returned)
		modify(func(*v1.Proxy) error { runtime.Goexit(); return nil })
		returned <- true
	}()
	same(t, <-returned, false)

	runs := 0
	ok(modify(func(proxy *v1.Proxy) error {
		if runs++; runs == 1 {
			must(oc.Patch[v1.Proxy](ctx, reader, "", parse("spec: {httpProxy: null}"), nil))
		}
		proxy.Spec.NoProxy = meta.Ptr("edited")
		return reader.Close()
	}))
	spec := must(oc.Get[v1.Proxy](ctx, cluster.Admin(), "", nil)).Spec
	same(t, []any{runs, spec.GetHTTPProxy(), spec.GetNoProxy()}, []any{2, "", "edited"})
}
