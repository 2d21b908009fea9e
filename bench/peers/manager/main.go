// A controller-runtime manager with its default settings, and a test of it against the cluster of
// KUBECONFIG. It mirrors the Proxy into a ConfigMap, and prints what the test saw.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	applymetav1 "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/client-go/tools/record"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/go-logr/logr/funcr"
)

const (
	namespace = "manager-test"
	finalizer = "example.com/mirror"
	owner     = client.FieldOwner("mirror")
)

var mirrorKey = client.ObjectKey{Namespace: namespace, Name: "mirror"}

func newProxy() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "config.openshift.io/v1",
		"kind":       "Proxy",
		"metadata":   map[string]any{"name": "cluster"},
	}}
}

type mirror struct {
	client.Client
	events record.EventRecorder
}

func (m *mirror) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	proxy := newProxy()
	if err := m.Get(ctx, request.NamespacedName, proxy); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if proxy.GetDeletionTimestamp() != nil {
		if err := m.DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(namespace)); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(proxy, finalizer)
		return ctrl.Result{}, m.Update(ctx, proxy)
	}
	if controllerutil.AddFinalizer(proxy, finalizer) {
		return ctrl.Result{}, m.Update(ctx, proxy)
	}
	return ctrl.Result{}, m.copy(ctx, proxy)
}

func (m *mirror) copy(ctx context.Context, proxy *unstructured.Unstructured) error {
	noProxy, _, _ := unstructured.NestedString(proxy.Object, "spec", "noProxy")
	copied := applycorev1.ConfigMap(mirrorKey.Name, namespace).
		WithData(map[string]string{"noProxy": noProxy}).
		WithOwnerReferences(applymetav1.OwnerReference().WithController(true).WithUID(proxy.GetUID()).
			WithAPIVersion(proxy.GetAPIVersion()).WithKind(proxy.GetKind()).WithName(proxy.GetName()))
	if err := m.Apply(ctx, copied, owner, client.ForceOwnership); err != nil {
		return err
	}
	m.events.Event(proxy, corev1.EventTypeNormal, "Mirrored", noProxy)

	status := newProxy()
	status.Object["status"] = map[string]any{"noProxy": noProxy}
	return m.Status().Patch(ctx, status, client.Apply, owner, client.ForceOwnership)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func eventually(what string, holds func() bool) {
	err := wait.PollUntilContextTimeout(context.Background(), 20*time.Millisecond, 2*time.Minute, true,
		func(context.Context) (bool, error) { return holds(), nil })
	if err != nil {
		log.Fatal("in vain: ", what)
	}
	fmt.Println(what)
}

func test(ctx context.Context, c client.Client) {
	proxy, copied := newProxy(), &corev1.ConfigMap{}
	mirrors := func(text string) func() bool {
		return func() bool {
			if c.Get(ctx, mirrorKey, copied) != nil || c.Get(ctx, client.ObjectKeyFromObject(proxy), proxy) != nil {
				return false
			}
			status, _, _ := unstructured.NestedString(proxy.Object, "status", "noProxy")
			return copied.Data["noProxy"] == text && status == text
		}
	}
	proxy.Object["spec"] = map[string]any{"noProxy": ".a"}
	check(c.Create(ctx, proxy))
	eventually("a new object is mirrored", mirrors(".a"))
	check(c.Patch(ctx, proxy, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"noProxy":".b"}}`))))
	eventually("a change is mirrored", mirrors(".b"))
	check(c.Delete(ctx, copied))
	eventually("a deleted copy comes back", mirrors(".b"))
	fmt.Println("generation", proxy.GetGeneration(), "manager", copied.ManagedFields[0].Manager)

	eventually("an event is recorded", func() bool {
		var events corev1.EventList
		check(c.List(ctx, &events, client.MatchingFields{"involvedObject.uid": string(proxy.GetUID())}))
		return len(events.Items) > 0 && events.Items[0].Reason == "Mirrored"
	})
	var lease coordinationv1.Lease
	check(c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "leader"}, &lease))
	fmt.Println("lease of", *lease.Spec.LeaseDurationSeconds, "seconds")

	check(c.Delete(ctx, proxy))
	eventually("the finalizer cleans up", func() bool {
		return c.Get(ctx, client.ObjectKeyFromObject(proxy), proxy) != nil && c.Get(ctx, mirrorKey, copied) != nil
	})
}

func main() {
	ctrl.SetLogger(funcr.New(func(prefix, args string) { log.Println(prefix, args) }, funcr.Options{}))
	ctx, stop := context.WithCancel(context.Background())
	config := ctrl.GetConfigOrDie()
	direct := must(client.New(config, client.Options{}))
	check(client.IgnoreAlreadyExists(direct.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})))

	manager := must(ctrl.NewManager(config, ctrl.Options{
		LeaderElection:                true,
		LeaderElectionID:              "leader",
		LeaderElectionNamespace:       namespace,
		LeaderElectionReleaseOnCancel: true,
		Metrics:                       metrics.Options{BindAddress: "0"}, // which would listen on every address
	}))
	check(ctrl.NewControllerManagedBy(manager).For(newProxy()).Owns(&corev1.ConfigMap{}, builder.OnlyMetadata).
		Complete(&mirror{manager.GetClient(), manager.GetEventRecorderFor("mirror")}))
	go func() {
		defer stop()
		test(ctx, direct)
	}()
	check(manager.Start(ctx))
}
