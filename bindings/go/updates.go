package occonfig

// #include <occonfig/updates.h>
// #include <occonfig/upgrade.h>
//
// occonfig_exposure occonfigGoEvaluate(char *, void *);
import "C"

import (
	"context"
	"unsafe"
)

// Exposure is whether a risk applies to a cluster.
type Exposure string

const (
	ExposureUnknown Exposure = "Unknown" // the query failed, or did not give one sample of 0 or 1
	ExposureClear   Exposure = "Clear"   // it gave 0
	ExposureExposed Exposure = "Exposed" // it gave 1
)

// UpdatesOptions are for UpdatesFrom and UpdatePath.
type UpdatesOptions struct {
	Evaluate            func(promQL string) Exposure // without it, risks with a query are unknown
	AcceptedRisks       []string
	AllowNotRecommended bool // a path may take such updates too
}

// Risk is a known problem of a conditional update.
type Risk struct {
	Name, Message, URL string
	Exposure           Exposure
}

// UpdateTarget is a release that a cluster can update to.
type UpdateTarget struct {
	Version, Image, URL, Architecture string
	Channels                          []string
	Recommended                       string // "True", "False" or "Unknown"
	Reason                            string // of a conditional update
	Risks                             []Risk
	UnlistedRisks                     int // past a size limit
}

// Updates are the releases that a cluster can go to, or the steps of a path.
type Updates struct {
	Available, Conditional []string // versions; a conditional one that is recommended is in both
	Updates                []UpdateTarget
}

func (c *call) updatesOptions(options *UpdatesOptions) *C.occonfig_updates_options {
	options = orZero(options)
	given := &C.occonfig_updates_options{
		size:                  C.sizeof_occonfig_updates_options,
		accepted_risks:        c.texts(options.AcceptedRisks),
		allow_not_recommended: C.bool(options.AllowNotRecommended),
	}
	if options.Evaluate != nil {
		given.evaluate = (*[0]byte)(C.occonfigGoEvaluate)
		given.data = c.callback(func(promQL string) (exposure Exposure) {
			c.shield(func() { exposure = options.Evaluate(promQL) })
			return exposure
		})
	}
	return given
}

//export occonfigGoEvaluate
func occonfigGoEvaluate(promQL *C.char, data unsafe.Pointer) C.occonfig_exposure {
	switch callbackOf[func(string) Exposure](data)(C.GoString(promQL)) {
	case ExposureClear:
		return C.OCCONFIG_EXPOSURE_CLEAR
	case ExposureExposed:
		return C.OCCONFIG_EXPOSURE_EXPOSED
	}
	return C.OCCONFIG_EXPOSURE_UNKNOWN
}

// updates has a result to release even if a callback failed.
func (c *call) updates(code C.occonfig_code, updates *C.occonfig_updates) *Updates {
	defer C.occonfig_updates_free(updates)
	c.check(code)
	return result[Updates](c, updates.raw)
}

// UpdatesFrom returns those that are one step away in an update service's graph, newest first.
func UpdatesFrom(graph any, from string, options *UpdatesOptions) (_ *Updates, err error) {
	c := begin()
	defer c.end(&err)
	var updates *C.occonfig_updates
	code := C.occonfig_updates_from(&updates, c.object(graph), c.text(from), c.updatesOptions(options), c.error)
	return c.updates(code, updates), nil
}

// OfferedUpdates returns those in a ClusterVersion's status, newest first.
func OfferedUpdates(clusterVersion any) (_ *Updates, err error) {
	c := begin()
	defer c.end(&err)
	var updates *C.occonfig_updates
	code := C.occonfig_updates_offered(&updates, c.object(clusterVersion), c.error)
	return c.updates(code, updates), nil
}

// UpdatePath returns the fewest updates that lead from one version to another, or ErrBlocked.
func UpdatePath(graph any, from, to string, options *UpdatesOptions) (_ *Updates, err error) {
	c := begin()
	defer c.end(&err)
	var path *C.occonfig_updates
	code := C.occonfig_updates_path(&path, c.object(graph), c.text(from), c.text(to),
		c.updatesOptions(options), c.error)
	return c.updates(code, path), nil
}

// UpgradeOptions each turn some blockers into warnings.
type UpgradeOptions struct {
	AllowNotRecommended bool // a conditional update that has risks, or may have
	AllowExplicit       bool // an image that the cluster does not offer
	AllowWarnings       bool // a cluster that is Invalid, Failing or still Progressing
	Force               bool // the cluster then skips its own checks, that of the signature included
}

// Upgrade is the outcome of the checks before an update.
type Upgrade struct {
	Allowed            bool
	Blockers, Warnings []string // each is "Reason: explanation"
	Needed             bool     // false if there is nowhere to go, or it is going there already
	Version, Image     string
}

func upgradeOptions(options *UpgradeOptions) *C.occonfig_upgrade_options {
	options = orZero(options)
	return &C.occonfig_upgrade_options{
		size:                  C.sizeof_occonfig_upgrade_options,
		allow_not_recommended: C.bool(options.AllowNotRecommended),
		allow_explicit:        C.bool(options.AllowExplicit),
		allow_warnings:        C.bool(options.AllowWarnings),
		force:                 C.bool(options.Force),
	}
}

// CheckUpgrade takes as its target a version, "latest" or a release image. Being blocked is no error.
func CheckUpgrade(clusterVersion any, target string, options *UpgradeOptions) (_ *Upgrade, err error) {
	c := begin()
	defer c.end(&err)
	var upgrade *C.occonfig_upgrade
	c.check(C.occonfig_upgrade_check(&upgrade, c.object(clusterVersion), c.text(target),
		upgradeOptions(options), c.error))
	defer C.occonfig_upgrade_free(upgrade)
	return result[Upgrade](c, upgrade.raw), nil
}

// RequestUpgrade checks the cluster, and if the update is allowed and needed, asks for it.
func (r *Reader) RequestUpgrade(ctx context.Context, target string, options *UpgradeOptions) (_ *Upgrade, err error) {
	c := begin()
	defer c.end(&err)
	var upgrade *C.occonfig_upgrade
	c.check(C.occonfig_upgrade_request(&upgrade, c.reader(ctx, r), c.text(target),
		upgradeOptions(options), c.error))
	defer C.occonfig_upgrade_free(upgrade)
	return result[Upgrade](c, upgrade.raw), nil
}
