package clientgo_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"

	"occonfig.example/occonfig"
	"occonfig.example/occonfig/clientgo"
	configv1 "occonfig.example/occonfig/v1"
)

func TestATypedClientWritesAndWatches(t *testing.T) {
	config, cluster := clientgo.New(t, nil)
	maps := kubernetes.NewForConfigOrDie(config).CoreV1().ConfigMaps
	watcher, err := maps("default").Watch(t.Context(), metav1.ListOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Stop()

	sent := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Data: map[string]string{"k": "v"}}
	if _, err = maps("default").Create(t.Context(), sent, metav1.CreateOptions{}); err != nil {
		t.Fatal(err)
	}
	if event := <-watcher.ResultChan(); event.Type != watch.Added || event.Object.(*corev1.ConfigMap).Data["k"] != "v" {
		t.Fatal(event)
	}
	if _, err = maps("absent").Create(t.Context(), sent, metav1.CreateOptions{}); !apierrors.IsNotFound(err) {
		t.Fatal("in a namespace that does not exist:", err)
	}
	stranger := kubernetes.NewForConfigOrDie(clientgo.Config(cluster.Fake, "ann"))
	if _, err = stranger.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{}); !apierrors.IsForbidden(err) {
		t.Fatal("with no rights:", err)
	}
}

func TestOurErrorsAreUnderstood(t *testing.T) {
	_, cluster := clientgo.New(t, nil, "../../../examples/cluster")
	get := func() error {
		_, err := occonfig.Get[configv1.Proxy](t.Context(), cluster.Admin(), "cluster", nil)
		return err
	}
	for code, is := range map[occonfig.Code]func(error) bool{
		occonfig.ErrNotFound:     apierrors.IsNotFound,
		occonfig.ErrExists:       apierrors.IsAlreadyExists,
		occonfig.ErrForbidden:    apierrors.IsForbidden,
		occonfig.ErrUnauthorized: apierrors.IsUnauthorized,
		occonfig.ErrInvalid:      apierrors.IsInvalid,
		occonfig.ErrServer:       apierrors.IsInternalError,
	} {
		cluster.Inject(code, nil)
		err := clientgo.Error(fmt.Errorf("reading: %w", get()))
		if !is(err) || !errors.Is(err, code) || apierrors.IsConflict(err) {
			t.Errorf("%v: %#v", code, err)
		}
	}

	cluster.Inject(occonfig.ErrConflict, &occonfig.InjectOptions{Times: 2})
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return clientgo.Error(get()) }); err != nil {
		t.Error(err)
	}
	if clientgo.Error(nil) != nil || clientgo.Error(io.EOF) != io.EOF {
		t.Error("an error that is not ours was changed")
	}
}
