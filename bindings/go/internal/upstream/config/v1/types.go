// Package v1 is for tests: types in the manner of openshift/api and apimachinery, with embedded
// metadata, values in place of pointers, and fewer fields than the schema has.
package v1

import (
	"encoding/json"
	"time"
)

type TypeMeta struct {
	Kind       string `json:"kind,omitempty"`
	APIVersion string `json:"apiVersion,omitempty"`
}

type ObjectMeta struct {
	Name              string            `json:"name,omitempty"`
	ResourceVersion   string            `json:"resourceVersion,omitempty"`
	CreationTimestamp Time              `json:"creationTimestamp,omitempty"`
	Labels            map[string]string `json:"labels,omitempty"`
}

// Time is null when zero.
type Time struct{ time.Time }

func (t Time) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return json.Marshal(t.Time)
}

type Proxy struct {
	TypeMeta   `json:",inline"`
	ObjectMeta `json:"metadata,omitempty"`
	Spec       struct {
		HTTPProxy string `json:"httpProxy,omitempty"`
		TrustedCA struct {
			Name string `json:"name"`
		} `json:"trustedCA,omitempty"`
	} `json:"spec"`
}

type ImageTagMirrorSet struct {
	TypeMeta   `json:",inline"`
	ObjectMeta `json:"metadata,omitempty"`
	Spec       struct {
		ImageTagMirrors []ImageTagMirrors `json:"imageTagMirrors"`
	} `json:"spec"`
}

type ImageTagMirrors struct {
	Source string `json:"source"`
}

type Authentication struct {
	TypeMeta   `json:",inline"`
	ObjectMeta `json:"metadata,omitempty"`
	Spec       struct {
		OIDCProviders []OIDCProvider `json:"oidcProviders,omitempty"`
	} `json:"spec"`
}

type OIDCProvider struct {
	Name          string `json:"name"`
	ClaimMappings struct {
		Username struct {
			Claim        string  `json:"claim"`
			PrefixPolicy string  `json:"prefixPolicy"`
			Prefix       *string `json:"prefix"`
		} `json:"username"`
		Groups struct {
			Claim string `json:"claim"`
		} `json:"groups"`
	} `json:"claimMappings"`
	OIDCClients []struct {
		ClientID     string `json:"clientID"`
		ClientSecret struct {
			Name string `json:"name"`
		} `json:"clientSecret"`
	} `json:"oidcClients"`
}
