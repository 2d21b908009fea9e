package occonfig

// #include <occonfig/render.h>
import "C"

import (
	"context"
	"encoding/json"
)

// RenderOptions hold what an install-config does not say.
type RenderOptions struct {
	InfraID   string // by default the cluster's name and five random characters
	ClusterID string // by default a random UUID
	Channel   string // of updates, "stable-4.20"

	// What the installer asks a cloud. These are never guessed.
	PublicZone, PrivateZone string
	SubscriptionID          string // Azure
	InstanceCRN             string // IBM Cloud, Power VS
	VPCRegion, COSRegion    string // Power VS
	PrismElementName        string // Nutanix
	APIVIP, IngressVIP      string // bare metal without VIPs

	Release string // whose installer to follow, "4.18"; the newest by default
}

func (c *call) renderOptions(options *RenderOptions) *C.occonfig_render_options {
	options = orZero(options)
	return &C.occonfig_render_options{
		size:               C.sizeof_occonfig_render_options,
		release:            c.optional(options.Release),
		infra_id:           c.optional(options.InfraID),
		cluster_id:         c.optional(options.ClusterID),
		channel:            c.optional(options.Channel),
		public_zone:        c.optional(options.PublicZone),
		private_zone:       c.optional(options.PrivateZone),
		subscription_id:    c.optional(options.SubscriptionID),
		instance_crn:       c.optional(options.InstanceCRN),
		vpc_region:         c.optional(options.VPCRegion),
		cos_region:         c.optional(options.COSRegion),
		prism_element_name: c.optional(options.PrismElementName),
		api_vip:            c.optional(options.APIVIP),
		ingress_vip:        c.optional(options.IngressVIP),
	}
}

// Rendering is what Render makes.
type Rendering struct {
	InfraID, ClusterID string
	Objects            []*Object
	Missing            []string // look-ups for want of which a field is left out: "public-zone"
	Notes              []string // for people
}

// Render makes the objects that the installer would write from an install-config, or from the
// cluster-config-v1 ConfigMap that holds one. All its faults are one ErrInvalid.
func Render(installConfig any, options *RenderOptions) (_ *Rendering, err error) {
	c := begin()
	defer c.end(&err)
	var rendering *C.occonfig_rendering
	c.check(C.occonfig_render(&rendering, c.object(installConfig), c.renderOptions(options), c.error))
	defer C.occonfig_rendering_free(rendering)
	return result[Rendering](c, rendering.raw), nil
}

// Drift is where a cluster is not as its install-config says.
type Drift struct {
	Differences []Difference
	Notes       []string // for people: what was not compared, and rules that are broken
}

// Difference is one place where a cluster has drifted.
type Difference struct {
	Kind, Name       string
	Field            string // "spec.httpProxy"; "" if the whole object is gone
	Expected, Actual json.RawMessage
}

// Drift compares the cluster with an install-config, or with nil with its own ConfigMap.
func (r *Reader) Drift(ctx context.Context, installConfig any, options *RenderOptions) (_ *Drift, err error) {
	c := begin()
	defer c.end(&err)
	var drift *C.occonfig_drift
	c.check(C.occonfig_render_diff(&drift, c.reader(ctx, r), c.optionalObject(installConfig),
		c.renderOptions(options), c.error))
	defer C.occonfig_drift_free(drift)
	return result[Drift](c, drift.raw), nil
}

// WithFallback makes another reader, which completes an old cluster's Infrastructure from the
// install-config in its ConfigMap.
func (r *Reader) WithFallback() (_ *Reader, err error) {
	c := begin()
	defer c.end(&err)
	wrapped := c.openReader(func(wrapper **C.occonfig_reader) C.occonfig_code {
		return C.occonfig_fallback_open(wrapper, orZero(r).handle.use(c), c.error)
	})
	wrapped.lease = r.handle.lease
	return &Reader{wrapped}, nil
}

// FallbackUsed tells whether such a reader completed the Infrastructure.
func FallbackUsed(infrastructure any) (_ bool, err error) {
	c := begin()
	defer c.end(&err)
	return bool(C.occonfig_fallback_used(c.object(infrastructure))), nil
}
