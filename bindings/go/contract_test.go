package occonfig_test

// The reader's contract, case for case as tests/reader/contract has it in C. $CONTRACT_KUBECONFIG
// names a server that holds the seeds, $CONTRACT_ARCHIVE asks for the file itself, and otherwise a
// fake is seeded from it. A server keeps what a test leaves, so each uses names of its own.

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	oc "occonfig.example/occonfig"
	"occonfig.example/occonfig/meta"
	"occonfig.example/occonfig/occonfigtest"
	v1 "occonfig.example/occonfig/v1"
)

const seeds = fixtures + "reader/contract.yaml"

type backEnd struct {
	*testing.T
	ctx   context.Context
	admin *oc.Reader
	fake  *occonfigtest.Cluster
}

func runContract(t *testing.T, cases map[string]func(*backEnd)) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			b := &backEnd{T: t, ctx: ctx, fake: occonfigtest.New(t, seeds)}
			b.admin = b.as("")
			run(b)
		})
	}
}

func (b *backEnd) as(user string) (reader *oc.Reader) {
	if path := os.Getenv("CONTRACT_KUBECONFIG"); path != "" {
		reader = must(oc.Connect(&oc.ConnectOptions{Kubeconfig: path, AsUser: user}))
	} else if os.Getenv("CONTRACT_ARCHIVE") != "" {
		reader = must(oc.OpenArchive(seeds, nil))
	} else {
		reader = b.fake.As(user)
	}
	b.Cleanup(func() { reader.Close() })
	return reader
}

// with waits, because a server takes a moment to act on a new binding.
func (b *backEnd) with(user string, needs ...oc.Need) *oc.Reader {
	for _, role := range must(oc.Roles(needs, &oc.RoleOptions{User: user})) {
		b.create(role)
	}
	reader := b.as(user)
	for errors.Is(reader.Preflight(b.ctx, needs...), oc.ErrForbidden) {
		time.Sleep(10 * time.Millisecond)
	}
	return reader
}

func (b *backEnd) tryCreate(object *oc.Object) error {
	return errOf(oc.Create(b.ctx, b.admin, object, nil))
}

func (b *backEnd) create(object *oc.Object) *oc.Object {
	return must(oc.Create(b.ctx, b.admin, object, nil))
}

func (b *backEnd) update(object *oc.Object, patch string) (*oc.Object, error) {
	return oc.Update(b.ctx, b.admin, must(object.Patch(parse(patch), nil)), nil)
}

func in(resource string) *oc.RequestOptions {
	return &oc.RequestOptions{APIVersion: v1Group, Resource: resource}
}

func (b *backEnd) get(resource, name string) *oc.Object {
	return must(oc.Get[oc.Object](b.ctx, b.admin, name, in(resource)))
}

func (b *backEnd) patchOperator(name, patch string) (*v1.ClusterOperator, error) {
	return oc.Patch[v1.ClusterOperator](b.ctx, b.admin, name, parse(patch), nil)
}

func watch[T any](b *backEnd, reader *oc.Reader, name string, options *oc.WatchOptions) *oc.Watcher[T] {
	watcher := must(oc.Watch[T](b.ctx, reader, name, options))
	b.Cleanup(func() { watcher.Close() })
	return watcher
}

// nextChange is "before>after" of the text at a pointer, with "-" for no object.
func nextChange[T any](watcher *oc.Watcher[T], pointer string) string {
	text := func(object *T) string {
		if object == nil {
			return "-"
		}
		return must(oc.Find[string](object, pointer))
	}
	for change, err := range watcher.Changes() {
		ok(err)
		return text(change.Before) + ">" + text(change.After)
	}
	return ""
}

const namePointer = "/metadata/name"

func TestContractReads(t *testing.T) { runContract(t, contractReads) }

var contractReads = map[string]func(*backEnd){
	"a_typed_get": func(b *backEnd) {
		infra := must(oc.Get[v1.Infrastructure](b.ctx, b.admin, "", nil))
		same(b.T, infra.Status.PlatformStatus.OpenStack.APIServerInternalIPs, []string{"192.0.2.5"})
	},
	"a_get_gives_its_code": func(b *backEnd) {
		for _, target := range []struct {
			apiVersion, resource, name, subresource, namespace string
			want                                               error
		}{
			{v1Group, "infrastructures", "cluster", "status", "", nil},
			{"v1", "configmaps", "cluster-config-v1", "", "kube-system", nil},
			{v1Group, "infrastructures", "other", "", "", oc.ErrNotFound},
			{v1Group, "builds", "cluster", "", "", oc.ErrNotFound},
			{v1Group, "infrastructures", "cluster", "scale", "", oc.ErrNotFound},
			{"v1", "configmaps", "cluster-config-v1", "", "default", oc.ErrNotFound},
			{v1Group, "gadgets", "cluster", "", "", oc.ErrNotServed},
			{v1Group + "beta9", "infrastructures", "cluster", "", "", oc.ErrNotServed},
			{v1Group, "infrastructures", "cluster", "", "default", oc.ErrNotServed},
			{v1Group, "infrastructures", "a/b", "", "", oc.ErrArgument},
		} {
			_, err := oc.Get[oc.Object](b.ctx, b.admin, target.name, &oc.RequestOptions{
				APIVersion: target.apiVersion, Resource: target.resource,
				Subresource: target.subresource, Namespace: target.namespace,
			})
			fails(b.T, err, target.want, "")
		}
	},
	"a_list_is_sorted_and_selected": func(b *backEnd) {
		const refused = "400"
		for _, list := range []struct{ labels, fields, want string }{
			{"", "", "a b c"},
			{"tier=web", "", "a"},
			{" tier == db ", "", "b"},
			{"tier!=web", "", "b c"},
			{"tier", "", "a b"},
			{"!tier", "", "c"},
			{"tier=", "", ""},
			{"tier in (web, db),example.com/rank>1", "", "b"},
			{"tier notin (db)", "", "a c"},
			{"example.com/rank<3", "", "a"},
			{"", "metadata.name=b", "b"},
			{"tier", "metadata.name!=a,metadata.name!=bb", "b"},
			{"tier in web", "", refused},
			{"tier=web,", "", refused},
			{"tier>web", "", refused},
			{"", "spec.colour=red", refused},
		} {
			found, err := oc.List[v1.ImageTagMirrorSet](b.ctx, b.admin,
				&oc.RequestOptions{LabelSelector: list.labels, FieldSelector: list.fields, PageSize: 2})
			if list.want == refused {
				same(b.T, fails(b.T, err, oc.ErrServer, refused).HTTPStatus, 400)
			} else {
				same(b.T, names(must(found, err)), list.want)
			}
		}
	},
	"an_empty_list_is_typed": func(b *backEnd) {
		same(b.T, must(oc.List[v1.Build](b.ctx, b.admin, nil)), []*v1.Build{})
	},
	"kinds_are_discovered": func(b *backEnd) {
		same(b.T, *must(b.admin.Resolve(b.ctx, "v1", "ConfigMap")),
			oc.Resource{APIVersion: "v1", Kind: "ConfigMap", Resource: "configmaps", Namespaced: true})
		fails(b.T, errOf(b.admin.Resolve(b.ctx, "example.com/v1", "Nothing")), oc.ErrNotServed, "Nothing")
	},
	"a_watch_starts_with_what_exists": func(b *backEnd) {
		tiers := watch[v1.ImageTagMirrorSet](b, b.admin, "", &oc.WatchOptions{LabelSelector: "tier"})
		same(b.T, nextChange(tiers, namePointer), "->a")
		same(b.T, nextChange(tiers, namePointer), "->b")
		same(b.T, names(must(tiers.List())), "a b")
	},
	"a_canceled_reader_reads_nothing": func(b *backEnd) {
		ctx, cancel := context.WithCancel(b.ctx)
		cancel()
		_, err := oc.List[v1.Build](ctx, b.admin, nil)
		fails(b.T, err, oc.ErrCanceled, "")
		fails(b.T, err, context.Canceled, "")
	},
	"the_preflight_of_reads_passes": func(b *backEnd) {
		ok(b.admin.Preflight(b.ctx, oc.Need{Verbs: "get,list,watch", Resource: "infrastructures"}))
	},
}

func TestContractOnlyAServerPublishesItsSchema(t *testing.T) {
	b := &backEnd{T: t, fake: occonfigtest.New(t)}
	schema, err := b.as("").Schema(t.Context())
	if os.Getenv("CONTRACT_KUBECONFIG") == "" {
		same(t, err != nil, true)
		return
	}
	verdict := must(must(schema, err).Validate(load(fixtures+"go/invalid.yaml"), nil))
	fails(t, verdict.Err(), oc.ErrInvalid, "Fastest")
}

func TestContractRights(t *testing.T) { runContract(t, contractRights) }

var contractRights = map[string]func(*backEnd){
	"a_denial_names_the_user_and_gives_the_rule": func(b *backEnd) {
		fails(b.T, errOf(oc.Get[v1.Build](b.ctx, b.as("nobody"), "", nil)), oc.ErrForbidden,
			`User "nobody" cannot get resource "builds" in API group "config.openshift.io" `+
				"at the cluster scope\nThis rule")
	},
	"a_preflight_lists_every_missing_right": func(b *backEnd) {
		needs := []oc.Need{
			{Verbs: "get", Resource: "proxies", Name: "cluster"},
			{Verbs: "get", Resource: "/partial"},
			{Verbs: "watch,get", Resource: "proxies", Name: "cluster"},
			{Verbs: "update", Resource: "clusteroperators", Name: "dns", Subresource: "status"},
			{Verbs: "list", Resource: "configmaps", Group: oc.CoreGroup, Namespace: "web"},
		}
		reader := b.with("go-partial", needs[:2]...)
		fails(b.T, reader.Preflight(b.ctx, needs...), oc.ErrForbidden, `User "go-partial" lacks 3 rights`)
		same(b.T, must(reader.Review(b.ctx, needs...)).Missing, []oc.Right{
			{Verb: "update", Group: oc.Group, Resource: "clusteroperators", Subresource: "status", Name: "dns"},
			{Verb: "watch", Group: oc.Group, Resource: "proxies", Name: "cluster"},
			{Verb: "list", Resource: "configmaps", Namespace: "web"},
		})
	},
	"a_right_to_one_name_allows_a_watch_of_that_name_alone": func(b *backEnd) {
		reader := b.with("go-follower", oc.Need{Verbs: "get,watch", Resource: "clusteroperators", Name: "followed"})
		followed := watch[v1.ClusterOperator](b, reader, "followed", nil)
		b.create(operator("name: followed"))
		same(b.T, nextChange(followed, namePointer), "->followed")
		same(b.T, followed.Polling(), false)
		fails(b.T, errOf(oc.List[v1.ClusterOperator](b.ctx, reader, nil)), oc.ErrForbidden, "cannot list")
		_, err := oc.Get[v1.ClusterOperator](b.ctx, reader, "followed", &oc.RequestOptions{Subresource: "status"})
		fails(b.T, err, oc.ErrForbidden, "clusteroperators/status")
	},
	"with_only_get_a_watch_polls": func(b *backEnd) {
		reader := b.with("go-poller", oc.Need{Verbs: "get", Resource: "clusteroperators", Name: "polled"})
		polled := watch[v1.ClusterOperator](b, reader, "polled", &oc.WatchOptions{PollInterval: 20 * time.Millisecond})
		b.create(operator("name: polled"))
		same(b.T, nextChange(polled, namePointer), "->polled")
		same(b.T, polled.Polling(), true)
	},
	"a_create_cannot_be_granted_by_name": func(b *backEnd) {
		creating := oc.Need{Verbs: "create", Resource: "clusteroperators", Name: "named"}
		byName := b.with("go-by-name", oc.Need{Verbs: "*", Resource: "clusteroperators", Name: "named"})
		fails(b.T, byName.Preflight(b.ctx, creating), oc.ErrForbidden, `verbs: ["create"]`)
		fails(b.T, errOf(oc.Create(b.ctx, byName, operator("name: named"), nil)), oc.ErrForbidden, "cannot create")
		must(oc.Create(b.ctx, b.with("go-creator", creating), operator("name: named"), nil))
	},
	"an_apply_of_a_new_object_needs_create": func(b *backEnd) {
		reader := b.with("go-patcher", oc.Need{Verbs: "patch", Resource: "clusteroperators"})
		fails(b.T, errOf(oc.Apply(b.ctx, reader, operator("name: unborn"), nil)), oc.ErrForbidden, `verbs: ["create"]`)
	},
	"a_role_holds_in_its_namespace_alone": func(b *backEnd) {
		reader := b.with("go-tenant", oc.Need{Verbs: "list", Resource: "imagepolicies", Namespace: "default"})
		same(b.T, names(must(oc.List[v1.ImagePolicy](b.ctx, reader, &oc.RequestOptions{Namespace: "default"}))), "")
		fails(b.T, errOf(oc.List[v1.ImagePolicy](b.ctx, reader, nil)), oc.ErrForbidden, "at the cluster scope")
	},
}

func TestContractWrites(t *testing.T) { runContract(t, contractWrites) }

const geese = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: geese.go.example.com}
spec: {group: go.example.com, scope: Cluster, names: {kind: Goose, plural: geese},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {
    type: object, properties: {spec: {type: object, properties: {
      legs: {type: integer, maximum: 2, default: 2}}}}}}}]}`

var contractWrites = map[string]func(*backEnd){
	"a_create_prunes_defaults_and_stamps": func(b *backEnd) {
		wanted := config("APIServer", "metadata: {name: cluster}, spec: {typo: 1}")
		made := b.create(wanted)
		metadata := must(oc.As[v1.APIServer](made)).ObjectMeta
		same(b.T, at(made, "/spec"), `{"audit":{"profile":"Default"}}`)
		same(b.T, metadata.GetGeneration(), 1)
		same(b.T, []int{len(metadata.GetUID()), len(metadata.GetCreationTimestamp())}, []int{36, 20})
		same(b.T, made.Equal(b.get("apiservers", "cluster")), true)
		fails(b.T, b.tryCreate(wanted), oc.ErrExists, "already exists")
	},
	"a_create_is_refused": func(b *backEnd) {
		for _, refused := range []struct {
			object *oc.Object
			code   oc.Code
			field  string
		}{
			{config("Scheduler", "metadata: {name: cluster}, spec: {profile: Fastest}"), oc.ErrInvalid, "spec.profile"},
			{config("Infrastructure", "metadata: {name: cluster}, spec: {platformSpec: {openstack: "+
				"{ingressIPs: [192.0.2.5, 192.0.2.6]}}}"), oc.ErrInvalid, "spec.platformSpec.openstack.ingressIPs"},
			{operator(""), oc.ErrInvalid, "metadata.name"},
			{parse("{apiVersion: v1, kind: ConfigMap, metadata: {}}"), oc.ErrInvalid, "metadata.name"},
			{operator("name: versioned, resourceVersion: '5'"), oc.ErrServer, ""},
			{parse("{apiVersion: " + v1Group + "alpha1, kind: Backup, metadata: {name: a}, spec: {}}"), oc.ErrNotServed, ""},
			{config("Gadget", "metadata: {name: unknown}"), oc.ErrNotServed, ""},
		} {
			same(b.T, fails(b.T, b.tryCreate(refused.object), refused.code, "").Field, refused.field)
		}
	},
	"a_name_is_generated": func(b *backEnd) {
		wanted := &v1.ClusterOperator{
			ObjectMeta: &meta.ObjectMeta{GenerateName: meta.Ptr("made-")},
			Spec:       &v1.ClusterOperatorSpec{},
		}
		first := must(oc.Create(b.ctx, b.admin, wanted, nil)).GetName()
		same(b.T, len(first), len("made-")+5)
		same(b.T, first == must(oc.Create(b.ctx, b.admin, wanted, nil)).GetName(), false)
	},
	"an_update_needs_the_current_version": func(b *backEnd) {
		const version = "/metadata/resourceVersion"
		first := b.create(config("Proxy", "metadata: {name: cluster}, spec: {}"))
		same(b.T, at(must(b.update(first, "{}")), version), at(first, version))
		labeled := must(b.update(first, "{metadata: {labels: {a: b}}}"))
		same(b.T, at(labeled, version) == at(first, version), false)
		same(b.T, at(labeled, "/metadata/generation"), "1")

		last := must(b.update(labeled, "{spec: {noProxy: a}}"))
		same(b.T, at(last, "/metadata/generation"), "2")
		same(b.T, at(last, "/metadata/uid"), at(first, "/metadata/uid"))
		fails(b.T, errOf(b.update(first, "{}")), oc.ErrConflict, "has been modified")
		fails(b.T, errOf(b.update(last, "{metadata: {resourceVersion: null}}")), oc.ErrInvalid, "metadata.resourceVersion")
		fails(b.T, errOf(b.update(last, "{metadata: {name: absent}}")), oc.ErrNotFound, "absent")
	},
	"status_is_written_through_its_subresource_alone": func(b *backEnd) {
		change := func(object *v1.ClusterOperator, version string) *v1.ClusterOperator {
			object.ObjectMeta.Labels = map[string]string{"a": version}
			object.Status = &v1.ClusterOperatorStatus{
				Versions: []v1.OperandVersion{{Name: meta.Ptr("operator"), Version: &version}},
			}
			return object
		}
		stored := must(oc.As[v1.ClusterOperator](operator("name: sides")))
		stored = must(oc.Create(b.ctx, b.admin, change(stored, "a"), nil))
		same(b.T, stored.Status, nil)

		stored = must(oc.UpdateStatus(b.ctx, b.admin, change(stored, "b"), nil))
		same(b.T, stored.Status.Versions[0].GetVersion()+stored.ObjectMeta.Labels["a"], "ba")
		same(b.T, stored.ObjectMeta.GetGeneration(), 1)
		stored = must(oc.Update(b.ctx, b.admin, change(stored, "c"), nil))
		same(b.T, stored.Status.Versions[0].GetVersion()+stored.ObjectMeta.Labels["a"], "bc")
	},
	"a_rule_about_changes_sees_the_old_object": func(b *backEnd) {
		b.create(config("FeatureGate", "metadata: {name: cluster}, spec: {featureSet: TechPreviewNoUpgrade}"))
		_, err := oc.Modify(b.ctx, b.admin, "", func(gate *v1.FeatureGate) error {
			gate.Spec.FeatureSet = meta.Ptr(v1.FeatureSetEmpty)
			return nil
		}, nil)
		fails(b.T, err, oc.ErrInvalid, "spec.featureSet")
	},
	"a_patch_merges": func(b *backEnd) {
		stale := at(b.create(operator("name: patched, labels: {a: b, c: d}")), "/metadata/resourceVersion")
		stored := must(b.patchOperator("patched", "{metadata: {labels: {a: null, e: f}}}"))
		same(b.T, stored.ObjectMeta.Labels, map[string]string{"c": "d", "e": "f"})
		fails(b.T, errOf(b.patchOperator("patched", "{metadata: {resourceVersion: "+stale+"}}")), oc.ErrConflict, "")
		fails(b.T, errOf(b.patchOperator("patched", "{metadata: {name: other}}")), oc.ErrServer, "400")
	},
	"an_apply_creates_and_then_changes": func(b *backEnd) {
		must(oc.Apply(b.ctx, b.admin, operator("name: applied, labels: {a: b}"), nil))
		must(oc.Apply(b.ctx, b.admin, operator("name: applied, labels: {a: c}"), nil))
		same(b.T, at(b.get("clusteroperators", "applied"), "/metadata/labels/a"), `"c"`)
	},
	"a_dry_run_stores_nothing": func(b *backEnd) {
		dry := &oc.RequestOptions{DryRun: true}
		must(oc.Create(b.ctx, b.admin, operator("name: dry"), dry))
		made := b.create(operator("name: dry"))
		stored := must(oc.Update(b.ctx, b.admin, must(made.Set("/metadata/labels/a", "b", nil)), dry))
		same(b.T, at(stored, "/metadata/labels/a"), `"b"`)
		ok(oc.Delete[v1.ClusterOperator](b.ctx, b.admin, "dry", dry))
		same(b.T, made.Equal(b.get("clusteroperators", "dry")), true)
	},
	"a_deletion_waits_for_finalizers": func(b *backEnd) {
		b.create(operator("name: held, finalizers: [example.com/hold]"))
		for range 2 {
			ok(oc.Delete[v1.ClusterOperator](b.ctx, b.admin, "held", nil))
		}
		held := must(oc.Get[v1.ClusterOperator](b.ctx, b.admin, "held", nil)).ObjectMeta
		same(b.T, held.DeletionTimestamp != nil, true)
		same(b.T, held.GetGeneration(), 2)
		must(b.patchOperator("held", "{metadata: {finalizers: null}}"))
		fails(b.T, oc.Delete[v1.ClusterOperator](b.ctx, b.admin, "held", nil), oc.ErrNotFound, "held")
	},
	"kubernetes_own_kinds_need_no_version": func(b *backEnd) {
		wanted := parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: go-contract}, data: {a: b}}")
		same(b.T, b.create(wanted).Namespace(), "default")
		same(b.T, at(must(b.update(wanted, "{data: {a: c}}")), "/data/a"), `"c"`)
		ok(oc.Delete[oc.Object](b.ctx, b.admin, "go-contract",
			&oc.RequestOptions{APIVersion: "v1", Resource: "configmaps", Namespace: "default"}))
	},
	"a_crd_brings_a_kind_with_its_schema": func(b *backEnd) {
		goose := parse("{apiVersion: go.example.com/v1, kind: Goose, metadata: {name: a}, spec: {}}")
		tooMany := must(goose.Set("/spec/legs", 3, nil))
		b.create(parse(geese))
		for errors.Is(b.tryCreate(tooMany), oc.ErrNotServed) {
			time.Sleep(20 * time.Millisecond)
		}
		fails(b.T, b.tryCreate(tooMany), oc.ErrInvalid, "spec.legs")
		same(b.T, at(b.create(goose), "/spec"), `{"legs":2}`)
	},
	"a_watch_by_name_sees_an_objects_whole_life": func(b *backEnd) {
		const step = "/metadata/labels/step"
		life := watch[v1.ClusterOperator](b, b.admin, "life", nil)
		b.create(operator("name: bystander, labels: {step: none}"))
		b.create(operator("name: life, labels: {step: a}"))
		same(b.T, nextChange(life, step), "->a")
		must(b.patchOperator("life", "{metadata: {labels: {step: a}}}"))
		must(b.patchOperator("life", "{metadata: {labels: {step: b}}}"))
		same(b.T, nextChange(life, step), "a>b")
		ok(oc.Delete[v1.ClusterOperator](b.ctx, b.admin, "life", nil))
		same(b.T, nextChange(life, step), "b>-")
		same(b.T, life.Polling(), false)
	},
	"an_object_enters_and_leaves_a_selection": func(b *backEnd) {
		chosen := watch[v1.ClusterOperator](b, b.admin, "", &oc.WatchOptions{LabelSelector: "chosen"})
		b.create(operator("name: fickle"))
		must(b.patchOperator("fickle", "{metadata: {labels: {chosen: a}}}"))
		must(b.patchOperator("fickle", "{metadata: {labels: {chosen: null}}}"))
		same(b.T, nextChange(chosen, namePointer), "->fickle")
		same(b.T, nextChange(chosen, namePointer), "fickle>-")
	},
}
