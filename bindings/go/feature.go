package occonfig

// #include <occonfig/feature.h>
import "C"

import (
	"context"
	"slices"
	"strconv"
	"strings"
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
func (f *Features) Format(names ...string) (string, error) {
	if f = orZero(f); len(names) == 0 {
		names = slices.Concat(f.Enabled, f.Disabled)
	}
	var settings []string
	for _, name := range names {
		on, err := f.IsEnabled(name)
		if err != nil {
			return "", err
		}
		settings = append(settings, name+"="+strconv.FormatBool(on))
	}
	return strings.Join(sortedSet(settings), ","), nil
}

// Equal tells whether both have the same version and the same names on and off, in any order.
func (f *Features) Equal(other *Features) bool {
	f, other = orZero(f), orZero(other)
	return f.Version == other.Version &&
		slices.Equal(sortedSet(f.Enabled), sortedSet(other.Enabled)) &&
		slices.Equal(sortedSet(f.Disabled), sortedSet(other.Disabled))
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
