// Command controller has the watches, the election and the reaction of examples/machine-controller.c,
// written with controller-runtime. Its config objects are unstructured, so it does not even pay for
// OpenShift's types.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

var configKey = reconcile.Request{NamespacedName: client.ObjectKey{Name: ":config"}}

// The example watches these by name. So must its peer, as a server tells those watches apart.
var watched = map[string]string{
	"Infrastructure": "cluster", "Proxy": "cluster", "FeatureGate": "cluster", "APIServer": "cluster",
	"ClusterVersion": "version", "ClusterOperator": "example-machines",
}

func configObject(kind string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "config.openshift.io/v1", "kind": kind}}
}

type reconciler struct{ cache client.Reader }

func (r reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if request != configKey {
		return reconcile.Result{}, client.IgnoreNotFound(r.cache.Get(ctx, request.NamespacedName, &corev1.Node{}))
	}
	infrastructure := configObject("Infrastructure")
	if err := r.cache.Get(ctx, client.ObjectKey{Name: "cluster"}, infrastructure); err != nil {
		return reconcile.Result{}, err
	}
	var pairs []string
	for _, field := range []string{"apiServerInternalIPs", "ingressIPs"} {
		addresses, _, _ := unstructured.NestedStringSlice(infrastructure.Object, "status", "platformStatus", "openstack", field)
		pairs = append(pairs, addresses...)
	}
	fmt.Println("allowed address pairs:", strings.Join(pairs, " "))
	return reconcile.Result{}, nil
}

func run() error {
	ctrllog.SetLogger(logr.Discard())
	cluster, err := config.GetConfig()
	if err != nil {
		return err
	}
	byName := map[client.Object]cache.ByObject{}
	for kind, name := range watched {
		byName[configObject(kind)] = cache.ByObject{Field: fields.OneTermEqualSelector("metadata.name", name)}
	}
	mgr, err := manager.New(cluster, manager.Options{
		Cache:                         cache.Options{ByObject: byName},
		Metrics:                       metrics.Options{BindAddress: "0"},
		LeaderElection:                true,
		LeaderElectionID:              "peer-machines",
		LeaderElectionNamespace:       "default",
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	toConfig := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
		return []reconcile.Request{configKey}
	})
	controller := builder.ControllerManagedBy(mgr).For(&corev1.Node{})
	for kind := range watched {
		controller = controller.Watches(configObject(kind), toConfig)
	}
	if err := controller.Complete(reconciler{mgr.GetCache()}); err != nil {
		return err
	}
	return mgr.Start(signals.SetupSignalHandler())
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
