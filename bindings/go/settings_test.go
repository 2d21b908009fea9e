package occonfig_test

import (
	"context"
	"slices"
	"testing"
	"time"

	oc "occonfig.example/occonfig"
	"occonfig.example/occonfig/occonfigtest"
)

const shop = "system:serviceaccount:default:shop"

func TestReferences(t *testing.T) {
	managed := func(name, data string) *oc.Object {
		return parse("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: openshift-config-managed, name: " + name + "}, data: {" + data + "}}")
	}
	cluster := occonfigtest.New(t, managed("trusted-ca-bundle", "ca-bundle.crt: pem"), managed("kube-cloud-config", "cloud.conf: ini"),
		parse("{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: login}, data: {k: AP8=}}"))
	r := cluster.As(shop, slices.Concat(oc.NeedsTrustedCA(), oc.NeedsCloudConfig(), oc.NeedsSecret("default", "login"))...)
	ctx := context.Background()

	same(t, string(must(r.TrustedCA(ctx, nil))), "pem")
	same(t, string(must(r.CloudConfig(ctx, nil))), "ini")
	same(t, must(r.Secret(ctx, "", "login", "k")), []byte{0, 255})
	fails(t, errOf(r.TrustedCA(ctx, config("Proxy", "spec: {}"))), oc.ErrAbsent, "spec.trustedCA.name")

	proxy := oc.ProxySettings{HTTPSProxy: "http://p", NoProxy: ".svc"}
	same(t, must(proxy.For("https://example.com")), "http://p")
	same(t, must(proxy.For("https://a.svc")), "")
}

func TestFollowSettings(t *testing.T) {
	cluster := occonfigtest.New(t)
	ok(cluster.Load(sample))
	var gates *oc.Features
	var profiles []string
	settings := oc.Settings{
		FeatureGates: func(before, after *oc.Features) bool { gates = after; return oc.StopOnChange(before, after) },
		TLS: func(before, after *oc.TLSSettings) bool {
			profiles = append(profiles, after.Profile)
			ok(cluster.Put(config("APIServer", "metadata: {name: cluster}, spec: {tlsSecurityProfile: {type: Old, old: {}}}")))
			return oc.StopOnChange(before, after)
		},
	}
	r := cluster.As(shop, must(settings.Needs())...)
	ok(r.FollowSettings(context.Background(), settings))
	same(t, profiles, []string{"Intermediate", "Old"})
	same(t, gates, must(cluster.As("reader", oc.NeedsFeatureGates()...).FeatureGates(context.Background(), "", 0)))

	ctx, cancel := context.WithCancel(context.Background())
	err := r.FollowSettings(ctx, oc.Settings{FeatureGates: func(_, _ *oc.Features) bool { cancel(); return true }})
	fails(t, err, oc.ErrCanceled, "")
}

func TestReportOperatorWith(t *testing.T) {
	r := occonfigtest.New(t).As(shop, oc.NeedsOperatorReport("shop")...)
	report := oc.OperatorReport{Sync: oc.SyncFailed, Reason: "Quota", Inertia: time.Minute, Now: time.Unix(1800000000, 0)}
	for _, reason := range []string{"AsExpected", "Quota"} {
		stored := must(oc.ReportOperatorWith(context.Background(), r, operator("name: shop"), report))
		same(t, must(oc.GetCondition(stored, "Degraded")).Reason, reason)
		report.Now = report.Now.Add(time.Minute)
	}
}
