package occonfig

// #include <occonfig/owned_apis.h>
import "C"

import "context"

// OwnedAPIs are those of an operator, split as the console splits them.
type OwnedAPIs struct {
	Name              string   // of the ClusterServiceVersion
	Visible, Internal []string // distinct names, sorted
	Forbidden         []string // would be visible, but may not be created
	Warnings          []string // marks that do not do what their author meant
	APIs              []OwnedAPI
}

// OwnedAPI is a kind that an operator brings.
type OwnedAPI struct {
	Name                           string
	State                          string // "Visible", "Internal" or "Forbidden"
	Group, Resource, Version, Kind string
	DisplayName, Description       string
}

// OwnedAPIsOptions are for OwnedAPIsOf and Reader.OwnedAPIs.
type OwnedAPIsOptions struct {
	Bundle    []any  // other objects, whose CRDs are checked for idle marks
	Namespace string // for Reader.OwnedAPIs: where to create; the reader's by default
}

// OwnedAPIsOf reads a ClusterServiceVersion.
func OwnedAPIsOf(csv any, options *OwnedAPIsOptions) (_ *OwnedAPIs, err error) {
	c := begin()
	defer c.end(&err)
	return c.ownedAPIs(nil, csv, orZero(options)), nil
}

// OwnedAPIs is OwnedAPIsOf, but also sets apart those that the reader's user may not create.
func (r *Reader) OwnedAPIs(ctx context.Context, csv any, options *OwnedAPIsOptions) (_ *OwnedAPIs, err error) {
	c := begin()
	defer c.end(&err)
	return c.ownedAPIs(c.reader(ctx, r), csv, orZero(options)), nil
}

func (c *call) ownedAPIs(reader *C.occonfig_reader, csv any, options *OwnedAPIsOptions) *OwnedAPIs {
	var apis *C.occonfig_owned_apis
	c.check(C.occonfig_owned_apis_of(&apis, c.object(csv), &C.occonfig_owned_apis_options{
		size:       C.sizeof_occonfig_owned_apis_options,
		reader:     reader,
		namespace_: c.optional(options.Namespace),
		bundle:     c.objects(options.Bundle),
	}, c.error))
	defer C.occonfig_owned_apis_free(apis)
	return result[OwnedAPIs](c, apis.raw)
}
