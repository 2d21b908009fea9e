//go:build !occonfig_nocurl

package occonfig

// #cgo pkg-config: occonfig-operand
// #include <occonfig/operand.h>
//
// void occonfigGoProgress(occonfig_operand_progress *, void *);
import "C"

import (
	"context"
	"time"
	"unsafe"
)

// OperandManifest is a file of objects, and the checksum that it must have.
type OperandManifest struct{ URL, Checksum string }

// OperandResource names an object of an operand.
type OperandResource struct{ APIVersion, Kind, Namespace, Name string }

// OperandStep is all that is done to reach one version.
type OperandStep struct {
	Version       string
	Manifests     []OperandManifest
	Apply, Delete []OperandResource
	Keep          []OperandResource // obsolete, but a CRD, a namespace, adopted or shared
	Adopt         []OperandResource // those of Apply that were there before: never deleted
}

// OperandPlan has everything needed to reach a version. Its fields describe it, and changing them
// changes nothing.
type OperandPlan struct {
	From, To string        // To is empty for an uninstall
	Steps    []OperandStep // one per minor version
	handle   *handle[*C.occonfig_operand_plan]
}

// OperandPlanOptions are for Reader.PlanOperand.
type OperandPlanOptions struct {
	Catalog    string // a directory with a directory of manifests for each version
	CAFile     string // the authorities to trust for manifests, in place of the system's
	RemoteOnly bool   // refuse a spec that names a local file
}

// PlanOperand fetches and verifies the manifests for a resource's spec.version, spec.manifests and
// spec.additionalManifests. It writes nothing.
func (r *Reader) PlanOperand(ctx context.Context, resource any, options *OperandPlanOptions) (_ *OperandPlan, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	var made *C.occonfig_operand_plan
	c.check(C.occonfig_operand_plan_new(&made, c.reader(ctx, r), c.object(resource), &C.occonfig_operand_plan_options{
		size:        C.sizeof_occonfig_operand_plan_options,
		catalog:     c.optional(options.Catalog),
		ca_file:     c.optional(options.CAFile),
		remote_only: C.bool(options.RemoteOnly),
	}, c.error))
	return newOperandPlan(c, made), nil
}

// PlanOperandUninstall plans to delete what the operand made, and then its record. The plan has no
// steps if nothing is installed.
func (r *Reader) PlanOperandUninstall(ctx context.Context, resource any) (_ *OperandPlan, err error) {
	c := begin()
	defer c.end(&err)
	var made *C.occonfig_operand_plan
	c.check(C.occonfig_operand_plan_uninstall(&made, c.reader(ctx, r), c.object(resource), c.error))
	return newOperandPlan(c, made), nil
}

func newOperandPlan(c *call, made *C.occonfig_operand_plan) *OperandPlan {
	handle := own(made, func(plan *C.occonfig_operand_plan) { C.occonfig_operand_plan_free(plan) })
	plan := result[OperandPlan](c, handle.use(c).raw)
	plan.handle = handle
	return plan
}

// Close releases the manifests. The error is always nil.
func (p *OperandPlan) Close() error {
	orZero(p).handle.close()
	return nil
}

// OperandEvent may have other values with a newer library.
type OperandEvent int

const (
	OperandStepStarted  OperandEvent = C.OCCONFIG_OPERAND_STEP_STARTED
	OperandStepFinished OperandEvent = C.OCCONFIG_OPERAND_STEP_FINISHED
	OperandApplied      OperandEvent = C.OCCONFIG_OPERAND_APPLIED
	OperandWaiting      OperandEvent = C.OCCONFIG_OPERAND_WAITING
	OperandDeleted      OperandEvent = C.OCCONFIG_OPERAND_DELETED
	OperandKept         OperandEvent = C.OCCONFIG_OPERAND_KEPT
)

// OperandProgress is one thing that Reader.ApplyOperand did, or waits for.
type OperandProgress struct {
	Event    OperandEvent
	Step     int             // an index into the plan's steps
	Resource OperandResource // zero when a step starts or finishes
	Reason   string          // why it is waited for or kept
}

// OperandApplyOptions are for Reader.ApplyOperand.
type OperandApplyOptions struct {
	Timeout  time.Duration // of each wait; 5 minutes by default
	NoWait   bool          // do not wait for Deployments, webhooks or finalizers
	Progress func(OperandProgress)
}

// ApplyOperand carries out a plan. After any failure, a new plan resumes from what was done.
func (r *Reader) ApplyOperand(ctx context.Context, plan *OperandPlan, options *OperandApplyOptions) (err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	scope := c.scope(ctx, r)
	given := C.occonfig_operand_apply_options{
		size:       C.sizeof_occonfig_operand_apply_options,
		timeout_ms: milliseconds(options.Timeout),
		no_wait:    C.bool(options.NoWait),
	}
	if options.Progress != nil {
		given.progress = C.occonfig_operand_progress_fn(C.occonfigGoProgress)
		given.data = c.callback(func(progress OperandProgress) {
			if !c.shield(func() { options.Progress(progress) }) || ctx.Err() != nil {
				scope.cancel()
			}
		})
	}
	c.check(C.occonfig_operand_apply(scope.use(c), orZero(plan).handle.use(c), &given, c.error))
	return nil
}

//export occonfigGoProgress
func occonfigGoProgress(from *C.occonfig_operand_progress, data unsafe.Pointer) {
	progress := OperandProgress{Event: OperandEvent(from.event), Step: int(from.step), Reason: C.GoString(from.reason)}
	if resource := from.resource; resource != nil {
		progress.Resource = OperandResource{C.GoString(resource.api_version), C.GoString(resource.kind),
			C.GoString(resource.namespace_), C.GoString(resource.name)}
	}
	callbackOf[func(OperandProgress)](data)(progress)
}

// OperandStatus is the record of what is installed.
type OperandStatus struct {
	Version      string // the last that was installed in full
	Manifests    []OperandManifest
	Pending      string // the version of an unfinished step
	Resources    []OperandResource
	Uninstalling bool // the unfinished step is an uninstall
}

// OperandStatus reads a resource's record, or fails with ErrNotFound.
func (r *Reader) OperandStatus(ctx context.Context, resource any) (_ *OperandStatus, err error) {
	c := begin()
	defer c.end(&err)
	var status *C.occonfig_operand_status
	c.check(C.occonfig_operand_status_read(&status, c.reader(ctx, r), c.object(resource), c.error))
	defer C.occonfig_operand_status_free(status)
	return result[OperandStatus](c, status.raw), nil
}
