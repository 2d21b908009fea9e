package occonfig

// #include <occonfig/feature.h>
import "C"

import (
	"context"
	"time"
)

// Features are a cluster's feature gates or its capabilities.
type Features struct {
	Version           string   // that they hold for
	Enabled, Disabled []string // sorted
	handle            *handle[*C.occonfig_features]
}

func (c *call) features(made *C.occonfig_features) *Features {
	handle := own(made, func(made *C.occonfig_features) { C.occonfig_features_free(made) })
	features := result[Features](c, handle.use(c).raw)
	features.handle = handle
	return features
}

// FeatureGatesOf returns the gates that a FeatureGate lists for exactly that version, or ErrAbsent.
func FeatureGatesOf(featureGate any, version string) (_ *Features, err error) {
	c := begin()
	defer c.end(&err)
	var gates *C.occonfig_features
	c.check(C.occonfig_feature_gates_of(&gates, c.object(featureGate), c.text(version), c.error))
	return c.features(gates), nil
}

// FeatureGates reads those of a version, or with "" of the one that the cluster is heading to. It
// waits for up to that long while they are missing.
func (r *Reader) FeatureGates(ctx context.Context, version string, wait time.Duration) (_ *Features, err error) {
	c := begin()
	defer c.end(&err)
	var gates *C.occonfig_features
	c.check(C.occonfig_feature_gates_read(&gates, c.reader(ctx, r), c.optional(version), milliseconds(wait), c.error))
	return c.features(gates), nil
}

// CapabilitiesOf returns those in a ClusterVersion's status.
func CapabilitiesOf(clusterVersion any) (_ *Features, err error) {
	c := begin()
	defer c.end(&err)
	var capabilities *C.occonfig_features
	c.check(C.occonfig_capabilities_of(&capabilities, c.object(clusterVersion), c.error))
	return c.features(capabilities), nil
}

// IsEnabled fails with ErrAbsent for a name that the cluster does not know.
func (f *Features) IsEnabled(name string) (_ bool, err error) {
	c := begin()
	defer c.end(&err)
	state := C.occonfig_features_get(orZero(f).handle.use(c), c.text(name))
	if state == C.OCCONFIG_FEATURE_UNKNOWN {
		return false, errorf(ErrAbsent, "the cluster knows no feature called %q", name)
	}
	return state == C.OCCONFIG_FEATURE_ON, nil
}

// Flag returns "A=true,B=false" for an operand's --feature-gates: of the names, or else of all.
func (f *Features) Flag(names ...string) (_ string, err error) {
	c := begin()
	defer c.end(&err)
	var text *C.char
	c.check(C.occonfig_features_format(&text, orZero(f).handle.use(c), c.texts(names), c.error))
	return takeText(text), nil
}
