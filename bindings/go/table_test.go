package occonfig_test

import (
	"fmt"
	"testing"
	"time"

	"occonfig.example/occonfig"
)

func TestTableOf(t *testing.T) {
	proxy := map[string]any{
		"apiVersion": "config.openshift.io/v1",
		"kind":       "Proxy",
		"metadata":   map[string]any{"name": "cluster", "creationTimestamp": "1970-01-01T00:00:00Z"},
	}
	table, err := occonfig.TableOf(proxy, time.Unix(90, 0))
	if err != nil || fmt.Sprint(*table) != "{[{Name string 0} {Age date 0}] [{[cluster 90s]}]}" {
		t.Fatal(table, err)
	}
}

func TestTableOfKeepsIntegers(t *testing.T) {
	deployment := parse("{apiVersion: apps/v1, kind: Deployment, status: {updatedReplicas: 3}}")
	same(t, must(occonfig.TableOf(deployment, time.Time{})).Rows[0].Cells[2], any(int64(3)))
}
