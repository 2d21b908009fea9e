// Package occonfigtest gives a test a fake cluster, which is released when the test ends.
package occonfigtest

import (
	"testing"

	"occonfig.example/occonfig"
)

// Cluster is a fake whose own methods fail the test instead of returning an error.
type Cluster struct {
	*occonfig.Fake
	t testing.TB
}

// New makes a cluster with the newest release's schema, and seeds it.
func New(t testing.TB, seeds ...any) *Cluster {
	t.Helper()
	return NewWithOptions(t, nil, seeds...)
}

// NewWithOptions is New for another schema, a fixed clock, admission or unchecked seeds.
func NewWithOptions(t testing.TB, options *occonfig.FakeOptions, seeds ...any) *Cluster {
	t.Helper()
	fake, err := occonfig.NewFake(options)
	cluster := &Cluster{fake, t}
	cluster.must(err)
	t.Cleanup(func() { fake.Close() })
	cluster.Seed(seeds...)
	return cluster
}

// Seed creates or replaces objects. A string is the path of a file or a directory of them.
func (c *Cluster) Seed(seeds ...any) {
	c.t.Helper()
	for _, seed := range seeds {
		if path, is := seed.(string); is {
			c.must(c.Load(path))
		} else {
			c.must(c.Put(seed))
		}
	}
}

// Admin returns a reader that may do anything.
func (c *Cluster) Admin() *occonfig.Reader {
	c.t.Helper()
	return c.As("")
}

// As returns a reader for the user, who is first granted the needs if there are any.
func (c *Cluster) As(user string, needs ...occonfig.Need) *occonfig.Reader {
	c.t.Helper()
	if len(needs) > 0 {
		c.must(c.Grant(user, needs...))
	}
	reader, err := c.Open(user, nil)
	c.must(err)
	c.t.Cleanup(func() { reader.Close() })
	return reader
}

func (c *Cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("fake cluster: %v", err)
	}
}
