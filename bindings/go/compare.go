package occonfig

// #include <occonfig/compare.h>
import "C"

import (
	"context"
	"encoding/json"
)

// Comparison is what differs between the config objects of two clusters, archives or folders.
type Comparison struct {
	Differences []ComparisonDifference
	NotCompared []string // for people: each kind that a side may hide, and why
}

// ComparisonDifference is one field or object that differs. URLs have lost their credentials, so
// From equals To if only those differ.
type ComparisonDifference struct {
	Kind, Name, Namespace string
	Field                 string // "" if only one side has the object
	From, To              json.RawMessage
}

// CompareOptions are for Compare.
type CompareOptions struct {
	Schema *Schema // for defaults and lists' keys; the newest release's by default
	Status bool    // compare the status too
}

// Compare matches objects by kind and name. Defaults and a server's own metadata do not count.
func Compare(ctx context.Context, from, to *Reader, options *CompareOptions) (_ *Comparison, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	var comparison *C.occonfig_comparison
	c.check(C.occonfig_compare(&comparison, c.reader(ctx, from), c.reader(ctx, to), &C.occonfig_compare_options{
		size:   C.sizeof_occonfig_compare_options,
		schema: c.optionalSchema(options.Schema),
		status: C.bool(options.Status),
	}, c.error))
	defer C.occonfig_comparison_free(comparison)
	return result[Comparison](c, comparison.raw), nil
}
