package occonfig_test

import (
	"testing"

	oc "occonfig.example/occonfig"
)

func TestMirrors(t *testing.T) {
	const image = "quay.example/shop/cart:2"
	path := fixtures + "admission/mirrors.yaml"
	found := must(must(oc.OpenArchive(path, nil)).Mirrors(t.Context(), image))
	same(t, found.Sources, []string{"near.example/shop/cart:2"})
	same(t, found.Candidates[1].BlockedBy.Scope, "far.example")
	asCommand(t, found, "mirrors", image, "-f", path)

	blocking := config("Image", "spec: {registrySources: {blockedRegistries: [quay.example]}}")
	same(t, len(must(oc.MirrorsOf(image, blocking)).Sources), 0)
	fails(t, errOf(oc.MirrorsOf("cart", blocking)), oc.ErrArgument, "registry's host")
}
