// Package clientgo joins occonfig to client-go. It is a module of its own, so that occonfig itself
// needs no other.
package clientgo

import (
	"testing"

	"k8s.io/client-go/rest"

	"occonfig.example/occonfig"
	"occonfig.example/occonfig/occonfigtest"
)

// New makes a fake cluster for the length of a test, as envtest's Start makes a real one, and
// returns the administrator's configuration for it. The options may be nil; the seeds are as for
// occonfigtest.New.
func New(t testing.TB, options *occonfig.FakeOptions, seeds ...any) (*rest.Config, *occonfigtest.Cluster) {
	t.Helper()
	cluster := occonfigtest.NewWithOptions(t, options, seeds...)
	return Config(cluster.Fake, ""), cluster
}

// Config is for clients that reach the fake as that user, or with "" as the administrator. They
// open no socket, and have no rate limit.
func Config(fake *occonfig.Fake, user string, groups ...string) *rest.Config {
	return &rest.Config{
		Host:      "https://occonfig.invalid",
		Transport: &occonfigtest.Transport{Fake: fake, User: user, Groups: groups},
		QPS:       -1,
	}
}
