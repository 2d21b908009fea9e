package occonfig

// #include <occonfig/operator.h>
// #include <occonfig/status.h>
//
// int64_t occonfigGoWaitingSince(char *, void *);
import "C"

import (
	"context"
	"time"
	"unsafe"
)

// Status sums up a cluster's health.
type Status struct {
	Version   string // the newest that was completed
	Desired   string // that the cluster is heading to, or has reached
	Updating  bool
	Progress  string // in the version operator's words
	Installed string // the version that the cluster began with
	Channel   string
	Healthy   bool
	Operators OperatorSummary
	Problems  []Problem // worst first
	Missing   []string  // "ClusterVersion" and "ClusterOperators", if not there
}

// OperatorSummary counts the ClusterOperators, and names those in each bad state.
type OperatorSummary struct {
	Total                                         int
	Unavailable, Degraded, NotUpgradeable, Behind []string
	Progressing                                   []string
}

// Problem is a bad state of the ClusterVersion or of an operator.
type Problem struct {
	State                  string // "Failing", "UpdateRefused", "Degraded" and so on: see docs/lifecycle.md
	Name                   string // of the operator; "" for the ClusterVersion
	Reason, Message, Since string // of the condition that says so
}

func (c *call) status(status *C.occonfig_status) *Status {
	defer C.occonfig_status_free(status)
	return result[Status](c, status.raw)
}

// StatusOf takes a ClusterVersion and a list or slice of ClusterOperators. Either may be nil.
func StatusOf(clusterVersion, operators any) (_ *Status, err error) {
	c := begin()
	defer c.end(&err)
	var status *C.occonfig_status
	c.check(C.occonfig_status_of(&status, c.optionalObject(clusterVersion), c.optionalObject(operators), c.error))
	return c.status(status), nil
}

// Status is StatusOf what the reader has.
func (r *Reader) Status(ctx context.Context) (_ *Status, err error) {
	c := begin()
	defer c.end(&err)
	var status *C.occonfig_status
	c.check(C.occonfig_status_read(&status, c.reader(ctx, r), c.error))
	return c.status(status), nil
}

// FoldOptions hold what the version operator knows and the objects do not say.
type FoldOptions struct {
	Release      string                          // whose rules hold; by default the desired version's
	Expected     any                             // the ClusterOperator manifests applied so far
	WaitingSince func(operator string) time.Time // when the wait for each began
	AdminGates   []string                        // that the administrator has yet to acknowledge
	Deleting     bool                            // resources of an earlier release are still going
	Now          time.Time                       // the present by default
}

// FoldStatus returns a copy of the ClusterVersion with the Failing, Progressing and Upgradeable
// conditions that the version operator would give it.
func FoldStatus[T any](clusterVersion *T, operators any, options *FoldOptions) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	given := C.occonfig_fold_options{
		size:        C.sizeof_occonfig_fold_options,
		release:     c.optional(options.Release),
		expected:    c.optionalObject(options.Expected),
		admin_gates: c.texts(options.AdminGates),
		deleting:    C.bool(options.Deleting),
	}
	if options.WaitingSince != nil {
		given.waiting_since = (*[0]byte)(C.occonfigGoWaitingSince)
		given.data = c.callback(func(name string) (since time.Time) {
			c.shield(func() { since = options.WaitingSince(name) })
			return since
		})
	}
	return decode[T](c, c.made(func(changed **C.occonfig_object) C.occonfig_code {
		return C.occonfig_status_fold(changed, c.object(clusterVersion), c.optionalObject(operators),
			orPresent(options.Now), &given, c.error)
	}))
}

//export occonfigGoWaitingSince
func occonfigGoWaitingSince(name *C.char, data unsafe.Pointer) C.int64_t {
	return C.int64_t(callbackOf[func(string) time.Time](data)(C.GoString(name)).Unix())
}

// Sync is how far an operator has got with its work.
type Sync int

const (
	SyncStarted Sync = C.OCCONFIG_SYNC_STARTED
	SyncDone    Sync = C.OCCONFIG_SYNC_DONE
	SyncFailed  Sync = C.OCCONFIG_SYNC_FAILED
)

// ReportOptions are for ReportOperator.
type ReportOptions struct {
	Message string
	Now     time.Time // the present by default
}

// ReportOperator writes the status that follows from sync, first creating the ClusterOperator if
// there is none. wanted is the ClusterOperator as its manifest has it.
func ReportOperator[T any](ctx context.Context, r *Reader, wanted *T, sync Sync, options *ReportOptions) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	return decode[T](c, c.made(func(stored **C.occonfig_object) C.occonfig_code {
		return C.occonfig_operator_report(stored, c.reader(ctx, r), c.object(wanted), C.occonfig_sync(sync),
			c.optional(options.Message), orPresent(options.Now), c.error)
	}))
}
