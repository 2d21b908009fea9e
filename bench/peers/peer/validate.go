package main

import (
	"context"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// A validator is kube-apiserver's, for one CRD, with its rules compiled.
type validator struct {
	structural *schema.Structural
	openAPI    validation.SchemaValidator
	rules      *cel.Validator
}

func newValidator(text []byte) validator {
	var crd v1.CustomResourceDefinition
	var properties apiextensions.JSONSchemaProps
	decode(text, &crd)
	check(v1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
		crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil))

	structural := must(schema.NewStructural(&properties))
	openAPI, _, err := validation.NewSchemaValidator(&properties)
	check(err)
	return validator{structural, openAPI, cel.NewValidator(structural, true, celconfig.PerCallLimit)}
}

// prepare gives the object, or a list's items, pruned and defaulted. That is left out of the
// peer's time, though occonfig's includes it.
func (v validator) prepare(text []byte) []any {
	var root map[string]any
	decode(text, &root)
	objects, isList := root["items"].([]any)
	if !isList {
		objects = []any{root}
	}
	for _, object := range objects {
		pruning.Prune(object, v.structural, true)
		defaulting.PruneNonNullableNullsWithoutDefaults(object, v.structural)
		defaulting.Default(object, v.structural)
	}
	return objects
}

func (v validator) countInvalid(objects []any) (invalid int) {
	for _, object := range objects {
		causes := validation.ValidateCustomResource(nil, object, v.openAPI)
		repeats := listtype.ValidateListSetsAndMaps(nil, v.structural, object.(map[string]any))
		broken, _ := v.rules.Validate(
			context.Background(), nil, v.structural, object, nil, celconfig.RuntimeCELCostBudget)
		if len(causes)+len(repeats)+len(broken) > 0 {
			invalid++
		}
	}
	return invalid
}
