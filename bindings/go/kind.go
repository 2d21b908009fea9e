package occonfig

// #include <occonfig/kind.h>
import "C"

import (
	"encoding/json"
	"unsafe"
)

// Group is the API group of every kind that is built in.
const Group = C.OCCONFIG_GROUP

// Version is that of the C library that is running.
func Version() string { return C.GoString(C.occonfig_version()) }

// Releases lists those whose schemas are built in, oldest first.
func Releases() []string { return goStrings(C.occonfig_releases()) }

// FeatureSets lists those of the built-in schemas, the default first.
func FeatureSets() []string { return goStrings(C.occonfig_feature_sets()) }

// Profiles lists the cluster profiles of the built-in schemas, the default first.
func Profiles() []string { return goStrings(C.occonfig_profiles()) }

// Kind is one version of a built-in kind.
type Kind struct {
	APIVersion, Kind  string
	Plural, Singular  string
	Singleton         string // the name of the only object; "" if there may be many
	Namespaced        bool
	StatusSubresource bool
	ShortNames        []string
	Columns           []Column // that the server adds to the kind's table
	Releases          []string // that serve it in some feature set
}

// Column is one of the printer columns of a CRD.
type Column struct{ Name, Type, JSONPath string }

func copyKind(kind *C.occonfig_kind) Kind {
	return Kind{
		APIVersion:        C.GoString(kind.api_version),
		Kind:              C.GoString(kind.kind),
		Plural:            C.GoString(kind.plural),
		Singular:          C.GoString(kind.singular),
		Singleton:         C.GoString(kind.singleton),
		Namespaced:        bool(kind.namespaced),
		StatusSubresource: bool(kind.status_subresource),
		ShortNames:        goStrings(kind.short_names),
		Columns:           each(unsafe.Slice(kind.columns.items, kind.columns.len), copyColumn),
		Releases:          goStrings(kind.releases),
	}
}

func copyColumn(column *C.occonfig_column) Column {
	return Column{C.GoString(column.name), C.GoString(column._type), C.GoString(column.json_path)}
}

// Kinds lists the built-in kinds by name, and each one's versions from the most stable.
func Kinds() (kinds []Kind) {
	for i := range C.occonfig_kind_count() {
		kinds = append(kinds, copyKind(C.occonfig_kind_at(i)))
	}
	return kinds
}

// FindKind returns the kind that kubectl would take the name for, such as "co", or ErrNotServed.
func FindKind(name string) (_ Kind, err error) {
	c := begin()
	defer c.end(&err)
	return copyKind(c.kind(name)), nil
}

func (c *call) kind(name string) *C.occonfig_kind {
	kind := C.occonfig_kind_find(c.text(name))
	if kind == nil {
		fail(errorf(ErrNotServed, "no built-in kind is called %q", name))
	}
	return kind
}

// Field is what the schema says of a field.
type Field struct {
	APIVersion, Kind string // only of the field that was asked for
	Name, Path, Type string
	Required         bool
	Nullable         bool
	Format, Pattern  string
	Values           []string // of an enum
	Default          json.RawMessage
	Minimum, Maximum *int64
	MinSize, MaxSize *int64   // characters, items or members, by the type
	Rules            []string // the messages of its cross-field rules
	Releases         []string
	Availability     string
	Item             *Field // of a list or a map
	Fields           []*Field
}

// ExplainOptions narrow the schemas that are looked at.
type ExplainOptions struct {
	Release, FeatureSet, Profile string
	Recursive                    bool // fields of fields too
}

// Explain describes the field at a path such as "status.history.state", or with "" the kind itself.
// The kind is named as for FindKind.
func Explain(kind, path string, options *ExplainOptions) (_ *Field, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	var field *C.occonfig_field
	c.check(C.occonfig_explain(&field, c.kind(kind), c.text(path), &C.occonfig_explain_options{
		size:        C.sizeof_occonfig_explain_options,
		release:     c.optional(options.Release),
		feature_set: c.optional(options.FeatureSet),
		profile:     c.optional(options.Profile),
		recursive:   C.bool(options.Recursive),
	}, c.error))
	defer C.occonfig_field_free(field)
	return result[Field](c, field.raw), nil
}
