package occonfig_test

import (
	"encoding/json"
	"testing"

	oc "occonfig.example/occonfig"
	upstream "occonfig.example/occonfig/internal/upstream/config/v1"
)

func TestAnEditedItemGainsNoZeroValues(t *testing.T) {
	object := must(oc.Parse[oc.Object]([]byte(`{apiVersion: config.openshift.io/v1, kind: Authentication,
		spec: {oidcProviders: [{name: a, claimMappings: {username: {claim: sub}},
		oidcClients: [{clientID: one}, {clientID: two}]}]}}`), nil))

	edited := must(oc.Edit(object, func(auth *upstream.Authentication) error {
		provider := auth.Spec.OIDCProviders[0]
		provider.ClaimMappings.Username.Claim = "email"
		provider.OIDCClients[1].ClientID = "three"
		auth.Spec.OIDCProviders = []upstream.OIDCProvider{{Name: "new"}, provider}
		return nil
	}))

	var got struct {
		Spec struct{ OIDCProviders []json.RawMessage }
	}
	if err := json.Unmarshal(must(json.Marshal(edited)), &got); err != nil {
		t.Fatal(err)
	}
	want := `{"claimMappings":{"username":{"claim":"email"}},"name":"a",` +
		`"oidcClients":[{"clientID":"one"},{"clientID":"three"}]}`
	if item := string(got.Spec.OIDCProviders[1]); item != want {
		t.Errorf("got %s, want %s", item, want)
	}
}
