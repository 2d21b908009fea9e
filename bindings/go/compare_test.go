package occonfig_test

import (
	"testing"

	oc "occonfig.example/occonfig"
)

func TestComparingAndQuerying(t *testing.T) {
	proxy := must(oc.Parse[oc.Object]([]byte(`{apiVersion: config.openshift.io/v1, kind: Proxy,
		metadata: {name: cluster}, spec: {httpProxy: "http://ann:secret@proxy.test"}}`), nil))
	same(t, must(oc.JSONPath(must(oc.Redact(proxy)), "{.spec.httpProxy}!")), "http://***@proxy.test!")
	same(t, string(must(oc.JSONPathValues(proxy, "{.metadata}"))[0]), `{"name":"cluster"}`)
	fails(t, errOf(oc.JSONPath(proxy, "{")), oc.ErrSyntax, "not closed")

	changed := must(proxy.Set("/spec/noProxy", ".svc", nil))
	before := must(oc.OpenArchive("", &oc.ArchiveOptions{Objects: []any{proxy}}))
	defer before.Close()
	after := must(oc.OpenArchive("", &oc.ArchiveOptions{Objects: []any{changed}}))
	defer after.Close()
	same(t, before.CheckArchive("config.openshift.io/v1", "proxies"), nil)

	differences := must(oc.Compare(t.Context(), before, after, nil)).Differences
	same(t, len(differences), 1)
	same(t, differences[0].Field+"="+string(differences[0].To), `spec.noProxy=".svc"`)
}
