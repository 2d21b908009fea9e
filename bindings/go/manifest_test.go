package occonfig_test

import (
	"context"
	"slices"
	"testing"

	oc "occonfig.example/occonfig"
)

func TestNestedObjectsHaveTheirLines(t *testing.T) {
	schema := must(oc.BuiltinSchema(nil))
	found := must(oc.FindManifests(fixtures+"manifest", &oc.ManifestOptions{Nested: true, Exclude: []string{"[gks]*"}}))
	var lines []int
	for _, manifest := range found.Items {
		if manifest.Nested {
			options := &oc.ValidateOptions{Request: oc.RequestNested, Item: manifest.Item, AllowTemplates: true}
			for _, cause := range must(schema.Validate(manifest.Object, options)).Causes {
				lines = append(lines, cause.Line)
			}
		}
	}
	if !slices.Equal(lines, []int{17, 33}) {
		t.Errorf("causes on lines %v", lines)
	}
	fails(t, errOf(oc.FindManifests(fixtures+"manifest/absent", nil)), oc.ErrIO, "absent")
}

func TestDepths(t *testing.T) {
	schema := must(oc.BuiltinSchema(nil))
	proxy := parse("{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}, spec: {httpProxy: 'a:1'}}")
	ok(must(schema.Validate(proxy, &oc.ValidateOptions{Depth: oc.DepthAdmission})).Err())
	fails(t, must(schema.Validate(proxy, &oc.ValidateOptions{Depth: oc.DepthOperator})).Err(), oc.ErrInvalid, "httpProxy")
	warning := must(schema.Validate(proxy, &oc.ValidateOptions{WarnDeeper: true})).Warnings[0]
	if !warning.Refused || warning.Depth != oc.DepthOperator {
		t.Errorf("got %+v", warning)
	}
	fails(t, errOf(schema.Validate(proxy, &oc.ValidateOptions{Depth: "deep"})), oc.ErrArgument, "deep")
}

func TestAChangeAgainstAnArchive(t *testing.T) {
	ctx := context.Background()
	archive := must(oc.OpenArchive(fixtures+"validate-cluster", nil))
	defer archive.Close()
	schema := must(archive.DetectSchema(ctx, nil))
	change := parse("{apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster}, spec: {serviceNodePortRange: 30000-31000}}")
	options := &oc.ValidateOptions{Request: oc.RequestApply, Force: true, Depth: oc.DepthAdmission}
	ok(must(schema.Validate(change, options)).Err())
	fails(t, must(schema.ValidateAgainst(ctx, archive, change, options)).Err(), oc.ErrInvalid, "serviceNodePortRange")
}
