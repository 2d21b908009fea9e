package occonfig_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	oc "occonfig.example/occonfig"
	"occonfig.example/occonfig/meta"
	"occonfig.example/occonfig/occonfigtest"
	v1 "occonfig.example/occonfig/v1"
)

var noon = time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)

func TestKindsAndScalars(t *testing.T) {
	kind := must(oc.FindKind("co"))
	same(t, []string{kind.Kind, kind.Plural, kind.Columns[0].Name}, []string{"ClusterOperator", "clusteroperators", "Version"})
	fails(t, errOf(oc.FindKind("gadget")), oc.ErrNotServed, "gadget")
	same(t, []string{oc.Releases()[0], oc.FeatureSets()[0], oc.Profiles()[0]}, []string{"4.16", "Default", "SelfManagedHA"})
	same(t, must(oc.ParseQuantity("1.5", -3)), 1500)
	same(t, must(oc.CompareVersions("0.0.1", oc.Version())), -1)
	same(t, oc.ErrForbidden.Error(), "EFORBIDDEN")
}

func TestSchemas(t *testing.T) {
	builtin := must(oc.BuiltinSchema(&oc.SchemaOptions{Release: "4.18"}))
	crds, path := must(builtin.CRDs()), filepath.Join(t.TempDir(), "crds.json")
	ok(oc.Save(crds, path, oc.JSON))
	for _, schema := range []*oc.Schema{builtin, must(oc.SchemaFromCRDs(crds, nil)), must(oc.LoadSchema(path, nil))} {
		found := fails(t, must(schema.Validate(load(fixtures+"go/invalid.yaml"), nil)).Err(), oc.ErrInvalid, "Fastest")
		same(t, found.Line, 5)
	}
	fails(t, errOf(oc.BuiltinSchema(&oc.SchemaOptions{Release: "3.11"})), oc.ErrArgument, "3.11")
	fails(t, errOf(oc.SchemaFromOpenAPI(parse("paths: {}"))), oc.ErrAbsent, "")

	server := must(oc.As[v1.APIServer](config("APIServer", "spec: {typo: 1}")))
	same(t, at(must(oc.ApplyDefaults(builtin, must(oc.Prune(builtin, server)))), "/spec"), `{"audit":{"profile":"Default"}}`)

	gate := func(set string) *oc.Object {
		return config("FeatureGate", "metadata: {name: cluster, resourceVersion: '1'}, spec: {featureSet: '%s'}", set)
	}
	update := &oc.ValidateOptions{Request: oc.RequestUpdate, Old: gate("TechPreviewNoUpgrade")}
	fails(t, must(builtin.Validate(gate(""), update)).Err(), oc.ErrInvalid, "spec.featureSet")
}

func TestPlatformAndNetwork(t *testing.T) {
	infra, network, proxy := load(sample+"infrastructure.yaml"), load(sample+"network.yaml"), load(sample+"proxy.yaml")
	same(t, *must(oc.PlatformOf(infra)), oc.Platform{Type: "OpenStack", Field: "status.platformStatus.type", ExternalCloudProvider: true})
	fails(t, errOf(oc.PlatformOf(network)), oc.ErrKind, "")
	same(t, must(oc.VIPsOf(infra)).AddressPairs, []string{"192.0.2.5", "2001:db8::5", "192.0.2.7", "2001:db8::7"})
	same(t, *must(oc.TopologyOf(infra, (*v1.Ingress)(nil))), oc.Topology{
		ControlPlane: "HighlyAvailable", Infrastructure: "HighlyAvailable",
		Lease: 137 * time.Second, Renew: 107 * time.Second, Retry: 26 * time.Second, Replicas: 2,
	})
	same(t, must(oc.IPFamiliesOf(network)), oc.IPv4IPv6)

	same(t, must(oc.ProxyOf(proxy)).Environment[0], "HTTP_PROXY=http://proxy.example.com:3128")
	clusterConfig := parse(`{apiVersion: v1, kind: ConfigMap, data: {install-config: "networking: {machineCIDR: 10.9.0.0/16}"}}`)
	computed := must(oc.ComputeProxy(proxy, infra, network, clusterConfig, nil))
	same(t, strings.Contains(computed.NoProxy, "10.9.0.0/16"), true)

	settings := must(oc.TLSOf(nil, nil))
	same(t, []any{settings.Profile, settings.MinProtocol}, []any{"Intermediate", uint16(0x0303)})
	same(t, settings.IANACiphers[0], "TLS_AES_128_GCM_SHA256")
}

func TestPrintingProxySettingsHidesPasswords(t *testing.T) {
	for url, shown := range map[string]string{
		"http://me:secret@proxy:3128":    "http://me:xxxxx@proxy:3128",
		"https://me:a@/:secret%@proxy":   "https://me:xxxxx@proxy",
		"me:secret://secret@proxy:3128":  "me:xxxxx@proxy:3128",
		"http://me@proxy:3128":           "http://me@proxy:3128",
		"http://[2001:db8::1]:3128/path": "http://[2001:db8::1]:3128/path",
	} {
		settings := must(oc.ProxyOf(v1.Proxy{Status: &v1.ProxyStatus{HTTPProxy: &url, HTTPSProxy: &url}}))
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
			for _, operand := range []any{settings, *settings, []*oc.ProxySettings{settings}} {
				text := fmt.Sprintf(verb, operand)
				if strings.Contains(text, "secret") || strings.Count(text, shown) != 2+len(settings.Environment) {
					t.Errorf("%s gives %s", verb, text)
				}
			}
		}
		same(t, []string{settings.HTTPProxy, settings.Environment[0]}, []string{url, "HTTP_PROXY=" + url})
	}
	same(t, fmt.Sprintf("%#v", oc.ProxySettings{NoProxy: "a"}),
		`occonfig.ProxySettings{HTTPProxy:"", HTTPSProxy:"", NoProxy:"a", Environment:[]string(nil)}`)
}

func TestFeatures(t *testing.T) {
	gates := must(occonfigtest.New(t, sample).Admin().FeatureGates(t.Context(), "", 0))
	same(t, gates.Enabled, must(oc.FeatureGatesOf(load(sample+"featuregate.yaml"), "4.20.3")).Enabled)
	same(t, []bool{must(gates.IsEnabled("NewOLM")), must(gates.IsEnabled("MachineAPIMigration"))}, []bool{true, false})
	fails(t, errOf(gates.IsEnabled("Typo")), oc.ErrAbsent, "Typo")
	same(t, must(gates.Format("NewOLM")), "NewOLM=true")
	same(t, must(must(oc.CapabilitiesOf(load(sample+"clusterversion.yaml"))).IsEnabled("Console")), true)
}

func TestFeaturesArePlainData(t *testing.T) {
	gates := must(oc.FeatureGatesOf(load(sample+"featuregate.yaml"), "4.20.3"))
	same(t, gates, &oc.Features{Version: "4.20.3", Enabled: gates.Enabled, Disabled: gates.Disabled})

	mine := &oc.Features{Enabled: []string{"B", "A"}, Disabled: []string{"A1"}}
	same(t, []string{must(mine.Format()), must(mine.Format("B", "B"))}, []string{"A1=false,A=true,B=true", "B=true"})
	fails(t, errOf(mine.Format("Typo")), oc.ErrAbsent, "Typo")
	changed := *mine
	changed.Enabled = []string{"A", "B"}
	same(t, mine.Equal(&changed), true)
	changed.Enabled = []string{"C"}
	same(t, []bool{mine.Equal(&changed), mine.Equal(nil), must(changed.IsEnabled("C"))}, []bool{false, false, true})
	fails(t, errOf((*oc.Features)(nil).IsEnabled("A")), oc.ErrAbsent, "")
}

func TestConditions(t *testing.T) {
	condition := oc.Condition{Type: "RouterDegraded", Status: "True", Reason: "Down", Message: "no pods", LastTransitionTime: noon}
	before := &v1.ClusterOperator{}
	after := must(oc.SetCondition(before, condition))
	same(t, *must(oc.GetCondition(after, "RouterDegraded")), condition)
	same(t, must(oc.ConditionIs(after, "RouterDegraded", "True")), true)
	same(t, strings.Contains(must(oc.DiffConditions(before, after)), "RouterDegraded"), true)
	same(t, must(oc.RollUpConditions(after, "Degraded", &oc.RollUpOptions{Now: noon})).Status, "False")
	same(t, must(oc.RollUpConditions(after, "Degraded", &oc.RollUpOptions{Now: noon, Inertia: -1})).Status, "True")
	fails(t, errOf(oc.GetCondition(must(oc.RemoveCondition(after, "RouterDegraded")), "RouterDegraded")), oc.ErrAbsent, "")
}

func TestStatusAndUpgrade(t *testing.T) {
	ctx, reader := t.Context(), occonfigtest.New(t, sample).Admin()
	wanted := &v1.ClusterOperator{ObjectMeta: &meta.ObjectMeta{Name: meta.Ptr("mine")}}
	mine := must(oc.ReportOperator(ctx, reader, wanted, oc.SyncFailed, &oc.ReportOptions{Message: "broken", Now: noon}))
	same(t, must(oc.GetCondition(mine, "Degraded")).Message, "broken")

	version, operators := must(oc.Get[v1.ClusterVersion](ctx, reader, "", nil)), must(oc.List[v1.ClusterOperator](ctx, reader, nil))
	status := must(oc.StatusOf(version, operators))
	same(t, status, must(reader.Status(ctx)))
	same(t, []any{status.Healthy, status.Problems[0].Name}, []any{false, "mine"})
	same(t, status.Operators.Total, len(operators))

	asked := false
	version.Status.History[0].State = meta.Ptr("Partial")
	operators[0] = must(oc.SetCondition(operators[0], oc.Condition{Type: "Degraded", Status: "True"}))
	folded := must(oc.FoldStatus(version, operators, &oc.FoldOptions{Now: noon, WaitingSince: func(string) time.Time {
		asked = true
		return noon.Add(-time.Hour)
	}}))
	same(t, []bool{asked, must(oc.ConditionIs(folded, "Failing", "True"))}, []bool{true, true})

	same(t, must(oc.CheckUpgrade(version, "4.1.0", nil)).Allowed, false)
	same(t, must(reader.RequestUpgrade(ctx, "latest", nil)).Version, "4.20.4")
	same(t, must(oc.Get[v1.ClusterVersion](ctx, reader, "", nil)).Spec.DesiredUpdate.GetVersion(), "4.20.4")
}

func TestRisksAreEvaluated(t *testing.T) {
	for exposure, steps := range map[oc.Exposure]int{oc.ExposureClear: 1, oc.ExposureExposed: 2, oc.ExposureUnknown: 2} {
		options := &oc.UpdatesOptions{Evaluate: func(promQL string) oc.Exposure {
			same(t, promQL, "slow_disks")
			return exposure
		}}
		graph := load(fixtures + "go/graph.json")
		same(t, must(oc.UpdatesFrom(graph, "4.18.1", options)).Updates[0].Risks[0].Exposure, exposure)
		same(t, len(must(oc.UpdatePath(graph, "4.18.1", "4.18.3", options)).Updates), steps)
	}
	version := map[string]any{"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion",
		"status": map[string]any{"availableUpdates": []any{map[string]any{"version": "4.2.0"}}}}
	same(t, must(oc.OfferedUpdates(version)).Available, []string{"4.2.0"})
}

func TestOwnedAPIsOfAUser(t *testing.T) {
	apis := must(occonfigtest.New(t).As("nobody").OwnedAPIs(t.Context(), load(fixtures+"go/csv.yaml"), nil))
	same(t, apis.Forbidden, []string{"shops.example.com"})
}

func TestRenderForARelease(t *testing.T) {
	config := load(fixtures + "render/baremetal.yaml")
	fails(t, errOf(oc.Render(config, &oc.RenderOptions{Release: "4.18"})), oc.ErrInvalid, "needs release 4.19")
}

func TestDriftAndFallback(t *testing.T) {
	ctx, path := t.Context(), fixtures+"render/openstack.yaml"
	cluster := occonfigtest.New(t, must(oc.Render(load(path), nil)).Objects, map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap",
		"metadata": map[string]string{"name": "cluster-config-v1", "namespace": "kube-system"},
		"data":     map[string]string{"install-config": string(must(os.ReadFile(path)))},
	})
	same(t, len(must(cluster.Admin().Drift(ctx, nil, nil)).Differences), 0)
	must(oc.Patch[v1.DNS](ctx, cluster.Admin(), "", parse("spec: {baseDomain: other.example}"), nil))
	difference := must(cluster.Admin().Drift(ctx, load(path), nil)).Differences[0]
	same(t, []string{difference.Field, string(difference.Actual)}, []string{"spec.baseDomain", `"other.example"`})

	cluster.Seed(config("Infrastructure", "metadata: {name: cluster}, spec: {}, status: {platform: OpenStack}"))
	infra := must(oc.Get[v1.Infrastructure](ctx, must(cluster.Admin().WithFallback()), "", nil))
	same(t, []any{must(oc.FallbackUsed(infra)), len(must(oc.VIPsOf(infra)).API) > 0}, []any{true, true})
}

func TestArchives(t *testing.T) {
	directory := t.TempDir()
	broken := filepath.Join(directory, "broken.yaml")
	ok(os.WriteFile(broken, []byte("apiVersion: "+v1Group+"\nkind: ["), 0o600))
	same(t, fails(t, errOf(oc.OpenArchive(directory, nil)), oc.ErrSyntax, "").File, broken)

	ok(oc.Save(operator("name: good"), filepath.Join(directory, "good.yaml"), oc.YAML))
	same(t, fails(t, errOf(oc.OpenArchive(broken, nil)), oc.ErrSyntax, "").File, broken)
	reader := must(oc.OpenArchive("", &oc.ArchiveOptions{Paths: []string{directory}, Objects: []any{operator("name: a")}}))
	summary := must(reader.ArchiveSummary())
	same(t, []any{summary.Objects, summary.Partial, summary.Faults[0].File}, []any{2, true, broken})
	fails(t, errOf(oc.Create(t.Context(), reader, operator("name: b"), nil)), oc.ErrUnsupported, "")
	fails(t, errOf(occonfigtest.New(t).Admin().ArchiveSummary()), oc.ErrUnsupported, "")
}

func TestAnArchiveServesTheCoreGroup(t *testing.T) {
	path := filepath.Join(t.TempDir(), "map.yaml")
	ok(oc.Save(parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: web}}"), path, oc.YAML))
	reader := must(oc.OpenArchive(path, &oc.ArchiveOptions{Groups: []string{oc.CoreGroup}}))
	maps := &oc.RequestOptions{APIVersion: "v1", Resource: "configmaps", Namespace: "web"}
	same(t, must(oc.Get[oc.Object](t.Context(), reader, "a", maps)).Name(), "a")
}

func TestAMissingRightCanBeGranted(t *testing.T) {
	needs := []oc.Need{
		{Verbs: "get", Resource: "/metrics"},
		{Verbs: "update", Resource: "clusteroperators", Name: "dns", Subresource: "status", Group: oc.Group},
		{Verbs: "list", Resource: "configmaps", Group: oc.CoreGroup, Namespace: "web"},
	}
	cluster := occonfigtest.New(t)
	var missing []oc.Need
	for _, right := range must(cluster.As("me").Review(t.Context(), needs...)).Missing {
		missing = append(missing, right.Need())
	}
	same(t, missing, needs)
	ok(cluster.As("me", missing...).Preflight(t.Context(), needs...))
}

func TestFakeAndPolicy(t *testing.T) {
	const user = "system:serviceaccount:web:reader"
	ctx, need := t.Context(), oc.Need{Verbs: "get", Resource: "proxies", Name: "cluster"}
	cluster := occonfigtest.NewWithOptions(t, &oc.FakeOptions{Now: noon}, config("Proxy", "metadata: {name: cluster}, spec: {}"))
	reader := cluster.As(user, need)
	same(t, reader.Namespace(), "web")

	ok(cluster.Inject(oc.ErrTimeout, &oc.InjectOptions{Verb: "get", Skip: 1, Times: -1, Message: "slow"}))
	same(t, must(oc.Get[v1.Proxy](ctx, reader, "", nil)).ObjectMeta.GetCreationTimestamp(), noon.Format(time.RFC3339))
	for range 2 {
		fails(t, errOf(oc.Get[v1.Proxy](ctx, reader, "", nil)), oc.ErrTimeout, "slow")
	}
	same(t, must(cluster.Calls())[2], oc.Call{User: user, Code: "ETIMEOUT",
		Right: oc.Right{Verb: "get", Group: oc.Group, Resource: "proxies", Name: "cluster"}})

	roles := must(cluster.UsedRoles(user, &oc.RoleOptions{User: user}))
	cluster.Reset()
	same(t, len(must(cluster.Calls())), 0)
	for _, policy := range []*oc.Policy{must(oc.NewPolicy(roles)), must(cluster.Admin().Policy(ctx))} {
		same(t, must(policy.Review(user, nil, need)).Allowed, true)
		same(t, must(policy.Review("other", []string{"staff"}, need)).Allowed, false)
	}
}

func TestOperand(t *testing.T) {
	const examples = "../../examples/operator/"
	ctx, shop := t.Context(), load(examples+"shop.yaml")
	reader := occonfigtest.New(t, examples+"crd.yaml").Admin()
	fails(t, errOf(reader.OperandStatus(ctx, shop)), oc.ErrNotFound, "")
	plan := must(reader.PlanOperand(ctx, shop, &oc.OperandPlanOptions{Catalog: examples + "catalog"}))

	var applied []oc.OperandResource
	ok(reader.ApplyOperand(ctx, plan, &oc.OperandApplyOptions{Progress: func(progress oc.OperandProgress) {
		if progress.Event == oc.OperandApplied {
			applied = append(applied, progress.Resource)
		}
		plan.Close()
	}}))
	same(t, len(applied), 2)
	same(t, applied, plan.Steps[0].Apply)
	status := must(reader.OperandStatus(ctx, shop))
	same(t, []any{status.Version, status.Manifests}, []any{plan.To, plan.Steps[0].Manifests})
	fails(t, reader.ApplyOperand(ctx, plan, nil), oc.ErrClosed, "")

	plan = must(reader.PlanOperand(ctx, shop, &oc.OperandPlanOptions{Catalog: examples + "catalog"}))
	same(t, recovered(func() {
		reader.ApplyOperand(ctx, plan, &oc.OperandApplyOptions{Progress: func(oc.OperandProgress) { panic("mine") }})
	}), "mine")

	plan = must(reader.PlanOperandUninstall(ctx, shop))
	same(t, []any{plan.To, len(plan.Steps[0].Delete), len(plan.Steps[0].Adopt)}, []any{"", 2, 0})
	ok(reader.ApplyOperand(ctx, plan, nil))
	fails(t, errOf(reader.OperandStatus(ctx, shop)), oc.ErrNotFound, "")
}

func TestFakeAdmissionAndAimedFaults(t *testing.T) {
	ctx := t.Context()
	cluster := occonfigtest.NewWithOptions(t, &oc.FakeOptions{Admission: true}, config("Proxy", "metadata: {name: cluster}, spec: {}"))
	reader := cluster.As("ann", oc.Need{Verbs: "get,delete", Resource: "proxies"})

	ok(cluster.Inject(oc.ErrServer, &oc.InjectOptions{Group: oc.CoreGroup}))
	ok(cluster.Inject(oc.ErrServer, &oc.InjectOptions{Namespace: "web"}))
	ok(cluster.Inject(oc.ErrServer, &oc.InjectOptions{User: "bob"}))
	ok(cluster.Inject(oc.ErrServer, &oc.InjectOptions{UserGroup: "others"}))
	ok(cluster.Inject(oc.ErrTimeout, &oc.InjectOptions{User: "ann", Group: oc.Group}))
	fails(t, errOf(oc.Get[v1.Proxy](ctx, reader, "", nil)), oc.ErrTimeout, "injected")
	fails(t, oc.Delete[v1.Proxy](ctx, reader, "cluster", nil), oc.ErrForbidden, "is forbidden")
}
