// Command candidate competes for a Lease with client-go's elector, for tests/controller:
//
//	candidate LEASE IDENTITY LEASE_MS RENEW_MS RETRY_MS
//
// It prints "TERM TIME" for moments at which it leads, in monotonic nanoseconds.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func monotonic() time.Duration {
	var now unix.Timespec
	must(0, unix.ClockGettime(unix.CLOCK_MONOTONIC, &now))
	return time.Duration(now.Nano())
}

type record = resourcelock.LeaderElectionRecord

type tenure struct {
	term  int
	until time.Duration
}

// timedLock knows until when the Lease is this candidate's by right. A client-go that is frozen or
// starved believes that it leads for longer, which no rival could prevent.
type timedLock struct {
	resourcelock.Interface
	tenure atomic.Pointer[tenure]
	holder string // as last read
}

func (l *timedLock) Get(ctx context.Context) (*record, []byte, error) {
	found, raw, err := l.Interface.Get(ctx)
	if err == nil {
		l.holder = found.HolderIdentity
	}
	return found, raw, err
}

func (l *timedLock) write(ctx context.Context, r record, send func(context.Context, record) error) error {
	if r.HolderIdentity == "" {
		l.tenure.Store(nil)
		// After a failed renewal client-go releases the Lease without looking at who has it now.
		if l.holder != l.Identity() {
			return errors.New("the Lease is another's")
		}
		return send(ctx, r)
	}
	sent := monotonic()
	err := send(ctx, r)
	if err == nil {
		l.tenure.Store(&tenure{r.LeaderTransitions, sent + time.Duration(r.LeaseDurationSeconds)*time.Second})
	}
	return err
}

func (l *timedLock) Create(ctx context.Context, r record) error {
	return l.write(ctx, r, l.Interface.Create)
}

func (l *timedLock) Update(ctx context.Context, r record) error {
	return l.write(ctx, r, l.Interface.Update)
}

// The time is read between two looks, so it is within the term however slow this goroutine is.
func (l *timedLock) report(leading context.Context) {
	for ; leading.Err() == nil; time.Sleep(10 * time.Millisecond) {
		held := l.tenure.Load()
		if now := monotonic(); held != nil && now < held.until && held == l.tenure.Load() && leading.Err() == nil {
			fmt.Println(held.term, int64(now))
		}
	}
}

func main() {
	if len(os.Args) != 6 {
		log.Fatal("usage: candidate LEASE IDENTITY LEASE_MS RENEW_MS RETRY_MS")
	}
	milliseconds := func(index int) time.Duration { return must(time.ParseDuration(os.Args[index] + "ms")) }
	config := must(clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG")))
	config.QPS = -1
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()

	for ctx.Err() == nil {
		lock := &timedLock{Interface: &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: "default", Name: os.Args[1]},
			Client:     must(coordination.NewForConfig(config)),
			LockConfig: resourcelock.ResourceLockConfig{Identity: os.Args[2]},
		}}
		leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
			Lock:            lock,
			LeaseDuration:   milliseconds(3),
			RenewDeadline:   milliseconds(4),
			RetryPeriod:     milliseconds(5),
			ReleaseOnCancel: true,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: lock.report,
				OnStoppedLeading: func() {},
			},
		})
	}
}
