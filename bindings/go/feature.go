package occonfig

// #include <occonfig/feature.h>
import "C"

import (
	"context"
	"slices"
	"time"
)

// Features are a cluster's feature gates or its capabilities. A test can make its own.
type Features struct {
	Version           string   // that they hold for
	Enabled, Disabled []string // the library returns them sorted
}

func (c *call) features(made *C.occonfig_features) *Features {
	defer C.occonfig_features_free(made)
	return result[Features](c, made.raw)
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
func (f *Features) IsEnabled(name string) (bool, error) {
	f = orZero(f)
	on := slices.Contains(f.Enabled, name)
	if !on && !slices.Contains(f.Disabled, name) {
		return false, errorf(ErrAbsent, "the cluster does not know %q", name)
	}
	return on, nil
}

// Format returns "A=true,B=false" for an operand's --feature-gates: of the names, or else of all.
func (f *Features) Format(names ...string) (_ string, err error) {
	c := begin()
	defer c.end(&err)
	var gates *C.occonfig_features
	c.check(C.occonfig_feature_gates_of(&gates, c.object(orZero(f).featureGate()), c.text("any"), c.error))
	defer C.occonfig_features_free(gates)
	var text *C.char
	c.check(C.occonfig_features_format(&text, gates, c.texts(names), c.error))
	defer C.occonfig_text_free(text)
	return C.GoString(text), nil
}

// featureGate is the object from which the library would read these features.
func (f *Features) featureGate() map[string]any {
	named := func(names []string) (entries []any) {
		for _, name := range names {
			entries = append(entries, map[string]any{"name": name})
		}
		return entries
	}
	entry := map[string]any{"version": "any", "enabled": named(f.Enabled), "disabled": named(f.Disabled)}
	status := map[string]any{"featureGates": []any{entry}}
	return map[string]any{"apiVersion": "config.openshift.io/v1", "kind": "FeatureGate", "status": status}
}

// Equal tells whether both have the same version and the same names on and off, in any order.
func (f *Features) Equal(other *Features) bool {
	f, other = orZero(f), orZero(other)
	return f.Version == other.Version &&
		slices.Equal(sortedSet(f.Enabled), sortedSet(other.Enabled)) &&
		slices.Equal(sortedSet(f.Disabled), sortedSet(other.Disabled))
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
