package occonfig_test

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	oc "occonfig.example/occonfig"
	upstream "occonfig.example/occonfig/internal/upstream/config/v1"
	"occonfig.example/occonfig/meta"
	"occonfig.example/occonfig/occonfigtest"
	"occonfig.example/occonfig/scheme"
	v1 "occonfig.example/occonfig/v1"
)

func TestGettersTakeNil(t *testing.T) {
	var infra *v1.Infrastructure
	same(t, infra.GetStatus().GetPlatformStatus().GetOpenStack().GetAPIServerInternalIPs(), nil)
	same(t, infra.GetName(), "")

	infra = must(oc.Load[v1.Infrastructure](sample+"infrastructure.yaml", nil))
	same(t, infra.GetStatus().GetPlatformStatus().GetType(), v1.PlatformTypeOpenStack)
	same(t, infra.GetStatus().GetPlatformStatus().GetAWS().GetRegion(), "")
}

func TestTheSchemeHasEveryKind(t *testing.T) {
	for _, kind := range oc.Kinds() {
		for _, name := range []string{kind.Kind, kind.Kind + "List"} {
			object := must(oc.From(scheme.New(kind.APIVersion, name)))
			same(t, object.APIVersion()+" "+object.Kind(), kind.APIVersion+" "+name)
		}
	}
	same(t, scheme.New(v1Group, "Gadget"), nil)
}

func TestStructsWorkWithEncodingJSON(t *testing.T) {
	for _, path := range must(filepath.Glob(sample + "*")) {
		for _, object := range must(oc.LoadAll[oc.Object](path, &oc.ParseOptions{UnwrapLists: true})) {
			typed := scheme.New(object.APIVersion(), object.Kind())
			ok(json.Unmarshal([]byte(object.String()), typed))
			same(t, must(oc.Diff(object, parse(string(must(json.Marshal(typed)))))).String(), "{}")
		}
	}
	for _, text := range []string{`"2Gi"`, `7`} {
		var either meta.IntOrString
		ok(json.Unmarshal([]byte(text), &either))
		same(t, string(must(json.Marshal(either))), text)
	}
}

func TestStructsLoseNothing(t *testing.T) {
	object := config("ClusterVersion", `future: [1, {"a,b": "}\"\\"}], metadata: {labels: {}, finalizers: []},
		spec: {channel: "", Channel: x, upstream: null, desiredUpdate: {force: false, big: 9007199254740993},
		overrides: [{name: "a\0<b>", more: 1.5}, {name: c}]}`)
	typed := must(oc.As[v1.ClusterVersion](object))
	same(t, *typed.Spec.Channel, "")
	same(t, typed.Spec.Overrides[0].GetName(), "a\x00<b>")
	same(t, must(oc.From(typed)).Equal(object), true)

	typed.Spec.Upstream = meta.Ptr("set")
	slices.Reverse(typed.Spec.Overrides)
	same(t, at(typed, "/spec/upstream")+at(typed, "/spec/overrides/1/more"), `"set"1.5`)

	untyped := must(oc.As[map[string]any](object))
	same(t, must(oc.From(untyped)).Equal(object), true)
	same(t, must(oc.Find[any](untyped, "/spec/desiredUpdate/big")), any(int64(9007199254740993)))

	for _, garbage := range []meta.Unknown{"{", "[]", " "} {
		typed.Unknown = garbage
		fails(t, errOf(oc.From(typed)), oc.ErrArgument, "Unknown")
	}
}

func TestAWrongTypeIsReportedAndKept(t *testing.T) {
	for spec, field := range map[string]string{
		"serviceNetwork: 10.0.0.0/8":          "spec.serviceNetwork",
		"serviceNetwork: [a, 1]":              "spec.serviceNetwork[1]",
		"serviceNetwork: [null]":              "spec.serviceNetwork[0]",
		"clusterNetwork: [{hostPrefix: 1.5}]": "spec.clusterNetwork[0].hostPrefix",
		"clusterNetwork: [{hostPrefix: '1'}]": "spec.clusterNetwork[0].hostPrefix",
		"externalIP: []":                      "spec.externalIP",
	} {
		object := config("Network", "\nspec: {%s, networkType: Fine}", spec)
		network, err := oc.As[v1.Network](object)
		found := fails(t, err, oc.ErrType, field)
		same(t, []any{found.Field, found.Line}, []any{field, 2})
		same(t, object.Mismatches()[0].Field, field)
		same(t, network.Spec.GetNetworkType(), "Fine")
		same(t, must(oc.From(network)).Equal(object), true)
	}

	whole := must(oc.As[v1.Network](config("Network", "spec: {clusterNetwork: [{hostPrefix: 23.0}]}")))
	same(t, whole.Spec.ClusterNetwork[0].GetHostPrefix(), 23)

	_, err := oc.As[struct{ Small map[string]int8 }](parse("Small: {a: 300}"))
	same(t, fails(t, err, oc.ErrType, "300").Field, "Small[a]")
	fails(t, errOf(oc.Find[int](parse("a: b"), "/a")), oc.ErrType, "/a")
}

func TestParseErrors(t *testing.T) {
	_, err := oc.Parse[oc.Object]([]byte("a: b\nc: [\n"), &oc.ParseOptions{File: "in.yaml"})
	found := fails(t, err, oc.ErrSyntax, "in.yaml")
	same(t, found.File == "in.yaml" && found.Line > 1, true)
	fails(t, errOf(oc.Parse[oc.Object](nil, nil)), oc.ErrSyntax, "")
	fails(t, errOf(oc.Parse[oc.Object]([]byte("a: b"), &oc.ParseOptions{MaxBytes: 3})), oc.ErrLimit, "")
	fails(t, errOf(oc.Load[oc.Object]("absent.yaml", nil)), oc.ErrIO, "absent.yaml")
	fails(t, errOf(oc.Load[v1.Proxy](sample+"network.yaml", nil)), oc.ErrKind, "Network")
	fails(t, errOf(oc.Load[upstream.Proxy](sample+"network.yaml", nil)), oc.ErrKind, "Network")
	fails(t, errOf(oc.Items[oc.Object](parse("a: b"))), oc.ErrKind, "no list")
}

func TestListsAndFiles(t *testing.T) {
	text := []byte("metadata: {name: a}\n---\nmetadata: {name: b}")
	both := must(oc.ParseAll[v1.ClusterOperator](text, &oc.ParseOptions{APIVersion: v1Group, Kind: "ClusterOperator"}))
	path := filepath.Join(t.TempDir(), "list.yaml")
	ok(oc.Save(both, path, oc.YAML))

	list := load(path)
	same(t, []string{list.Kind(), list.File()}, []string{"List", path})
	same(t, names(must(oc.Items[v1.ClusterOperator](list))), "a b")
}

func TestATypedListTakesAPlainList(t *testing.T) {
	plain := must(oc.From([]any{operator("name: a"), operator("name: b")}))
	list := must(oc.Parse[v1.ClusterOperatorList]([]byte(plain.String()), nil))
	same(t, []any{len(list.Items), list.Items[1].GetName()}, []any{2, "b"})
	same(t, must(oc.From(list)).Equal(plain), true)
	same(t, len(must(oc.As[v1.ProxyList](parse("{apiVersion: v1, kind: List, items: []}"))).Items), 0)

	for _, stranger := range []*oc.Object{config("Proxy", "spec: {}"), parse("spec: {}")} {
		_, err := oc.As[v1.ClusterOperatorList]([]any{operator("name: a"), stranger})
		same(t, fails(t, err, oc.ErrKind, "items[1]").Field, "items[1]")
	}
	fails(t, errOf(oc.As[v1.ClusterOperator](plain)), oc.ErrKind, "List")
	fails(t, errOf(oc.As[v1.ProxyList](config("BuildList", "items: []"))), oc.ErrKind, "BuildList")
	fails(t, errOf(oc.As[v1.ProxyList]([]any{config("Proxy", "spec: 1")})), oc.ErrType, "items[0].spec")
}

func TestAnObjectByValueOrByPointer(t *testing.T) {
	value := v1.Proxy{Spec: &v1.ProxySpec{NoProxy: meta.Ptr("a")}}
	pointer, boxed, whole := &value, any(value), config("Proxy", "spec: {noProxy: a}")
	for _, object := range []any{value, pointer, &pointer, &boxed, *whole, &whole} {
		same(t, must(oc.From(object)).Equal(whole), true)
		same(t, must(oc.Edit(object, func(*v1.Proxy) error { return nil })).Equal(whole), true)
	}
	verdict := must(must(oc.BuiltinSchema(nil)).Validate(*load(fixtures + "go/invalid.yaml"), nil))
	same(t, verdict.Causes[0].Line, 5)
}

func TestEditsByPointer(t *testing.T) {
	proxy := config("Proxy", "spec: {noProxy: a}")
	edited := must(must(proxy.Set("/spec/readinessEndpoints/-", "b", nil)).Remove("/spec/noProxy"))
	patch := must(oc.Diff(proxy, edited))
	same(t, must(proxy.Patch(patch, nil)).Equal(edited), true)
	same(t, at(must(proxy.Patch(json.RawMessage(`{"spec": null}`), nil)), "/spec"), "-")
	same(t, at(proxy, "/spec"), `{"noProxy":"a"}`)

	fails(t, errOf(proxy.Set("/spec/noProxy", 1, nil)), oc.ErrType, "spec.noProxy")
	fails(t, errOf(proxy.Set("/spec/typo", 1, nil)), oc.ErrInvalid, "typo")
	must(proxy.Set("/spec/typo", 1, &oc.EditOptions{AllowUnknownFields: true}))
	fails(t, errOf(proxy.Remove("/status")), oc.ErrAbsent, "")
}

func TestCallersStructs(t *testing.T) {
	cluster := occonfigtest.New(t, sample)
	proxy := must(oc.Get[upstream.Proxy](t.Context(), cluster.Admin(), "", nil))
	same(t, proxy.Name+" "+proxy.Spec.HTTPProxy, "cluster http://proxy.example.com:3128")
	same(t, proxy.CreationTimestamp.IsZero(), false)

	stored := must(oc.Modify(t.Context(), cluster.Admin(), "", func(proxy *upstream.Proxy) error {
		proxy.Spec.HTTPProxy = ""
		return nil
	}, nil))
	same(t, stored.Spec.HTTPProxy, "")
	same(t, at(must(oc.Get[v1.Proxy](t.Context(), cluster.Admin(), "", nil)), "/spec"),
		`{"httpsProxy":"http://proxy.example.com:3128","noProxy":".example.com"}`)

	schema, mirrors := must(oc.BuiltinSchema(nil)), upstream.ImageTagMirrorSet{}
	mirrors.Name = "mine"
	mirrors.Spec.ImageTagMirrors = []upstream.ImageTagMirrors{{Source: "registry.example/a"}}
	ok(must(schema.Validate(mirrors, nil)).Err())
	mirrors.Spec.ImageTagMirrors[0].Source = "not a source"
	found := fails(t, must(schema.Validate(&mirrors, nil)).Err(), oc.ErrInvalid, "")
	same(t, []any{found.Field, found.Line}, []any{"spec.imageTagMirrors[0].source", 0})
}

// wrapped is in the manner of Kubernetes' Unstructured.
type wrapped struct{ Content map[string]any }

func (w *wrapped) MarshalJSON() ([]byte, error)    { return json.Marshal(w.Content) }
func (w *wrapped) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &w.Content) }

func TestATypesOwnJSONFormHolds(t *testing.T) {
	one := must(oc.As[wrapped](parse("a: b")))
	same(t, at([]wrapped{*one}, "/items"), `[{"a":"b"}]`)
}

func TestEditKeepsWhatTheTypeLacks(t *testing.T) {
	const list = "/spec/imageTagMirrors"
	object := config("ImageTagMirrorSet", "spec: {imageTagMirrors: [{source: a, future: 0}, {source: b}]}")
	edit := func(change func([]upstream.ImageTagMirrors) []upstream.ImageTagMirrors) (*oc.Object, error) {
		return oc.Edit(object, func(set *upstream.ImageTagMirrorSet) error {
			set.Spec.ImageTagMirrors = change(set.Spec.ImageTagMirrors)
			return nil
		})
	}

	moved := must(edit(func(all []upstream.ImageTagMirrors) []upstream.ImageTagMirrors {
		return []upstream.ImageTagMirrors{{Source: "c"}, all[0]}
	}))
	same(t, at(moved, list), `[{"source":"c"},{"future":0,"source":"a"}]`)
	dropped := must(edit(func(all []upstream.ImageTagMirrors) []upstream.ImageTagMirrors { return all[1:] }))
	same(t, at(dropped, list), `[{"source":"b"}]`)
	_, err := edit(func(all []upstream.ImageTagMirrors) []upstream.ImageTagMirrors {
		all[0].Source = "c"
		return all
	})
	fails(t, err, oc.ErrMismatch, list+"/0")

	ours := must(oc.Edit(object, func(set *v1.ImageTagMirrorSet) error {
		set.Spec.ImageTagMirrors[0].Source = meta.Ptr("c")
		return nil
	}))
	same(t, at(ours, list+"/0"), `{"future":0,"source":"c"}`)

	mine := errors.New("mine")
	same(t, errOf(oc.Edit(object, func(*oc.Object) error { return mine })), mine)
}
