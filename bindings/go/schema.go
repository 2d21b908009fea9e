package occonfig

// #include <occonfig/schema.h>
import "C"

import "context"

// Schema is what one cluster accepts. It keeps the rules that it has compiled, so reuse it.
type Schema struct{ handle *handle[*C.occonfig_schema] }

// SchemaOptions say which cluster is meant.
type SchemaOptions struct {
	Release    string // "4.18" or "4.18.2"; the newest by default. For BuiltinSchema only
	FeatureSet string // "Default" by default
	Profile    string // "SelfManagedHA" by default
}

func (c *call) schemaOptions(options *SchemaOptions) *C.occonfig_schema_options {
	options = orZero(options)
	return &C.occonfig_schema_options{
		size:        C.sizeof_occonfig_schema_options,
		release:     c.optional(options.Release),
		feature_set: c.optional(options.FeatureSet),
		profile:     c.optional(options.Profile),
	}
}

func newSchema(make func(*call, **C.occonfig_schema) C.occonfig_code) (_ *Schema, err error) {
	c := begin()
	defer c.end(&err)
	var schema *C.occonfig_schema
	c.check(make(c, &schema))
	return &Schema{own(schema, func(s *C.occonfig_schema) { C.occonfig_schema_unref(s) })}, nil
}

func (c *call) optionalSchema(schema *Schema) *C.occonfig_schema {
	if schema == nil {
		return nil
	}
	return schema.handle.use(c)
}

// BuiltinSchema returns the schema of a release that the library knows.
func BuiltinSchema(options *SchemaOptions) (*Schema, error) {
	return newSchema(func(c *call, schema **C.occonfig_schema) C.occonfig_code {
		return C.occonfig_schema_builtin(schema, c.schemaOptions(options), c.error)
	})
}

// SchemaFromCRDs returns the schema of the CustomResourceDefinitions in an object or a slice.
func SchemaFromCRDs(crds any, options *SchemaOptions) (*Schema, error) {
	return newSchema(func(c *call, schema **C.occonfig_schema) C.occonfig_code {
		all := c.objects([]any{crds})
		return C.occonfig_schema_from_crds(schema, all, c.schemaOptions(options), c.error)
	})
}

// LoadSchema is SchemaFromCRDs for a file, or the files under a directory.
func LoadSchema(path string, options *SchemaOptions) (*Schema, error) {
	return newSchema(func(c *call, schema **C.occonfig_schema) C.occonfig_code {
		return C.occonfig_schema_load(schema, c.text(path), c.schemaOptions(options), c.error)
	})
}

// SchemaFromOpenAPI returns the schema in what a server has at /openapi/v3/apis/GROUP/VERSION.
func SchemaFromOpenAPI(documents ...any) (*Schema, error) {
	return newSchema(func(c *call, schema **C.occonfig_schema) C.occonfig_code {
		all := c.objects(documents)
		return C.occonfig_schema_from_openapi(schema, all, c.error)
	})
}

// Schema fetches the cluster's own schema of config.openshift.io.
func (r *Reader) Schema(ctx context.Context) (*Schema, error) {
	return newSchema(func(c *call, schema **C.occonfig_schema) C.occonfig_code {
		return C.occonfig_schema_from_reader(schema, c.reader(ctx, r), c.error)
	})
}

// DetectSchema returns the built-in schema of a cluster or an archive, but for the names that are given.
func (r *Reader) DetectSchema(ctx context.Context, options *SchemaOptions) (*Schema, error) {
	return newSchema(func(c *call, schema **C.occonfig_schema) C.occonfig_code {
		chosen := c.schemaOptions(options)
		c.check(C.occonfig_schema_options_detect(chosen, c.reader(ctx, r), c.error))
		return C.occonfig_schema_builtin(schema, chosen, c.error)
	})
}

// CRDs returns those that install the schema in an API server.
func (s *Schema) CRDs() (_ []*Object, err error) {
	c := begin()
	defer c.end(&err)
	return decodeAll[Object](c, itemsOf(c.made(func(list **C.occonfig_object) C.occonfig_code {
		return C.occonfig_schema_crds(list, c.optionalSchema(s), c.error)
	})))
}
