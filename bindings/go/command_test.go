package occonfig_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	oc "occonfig.example/occonfig"
	v1 "occonfig.example/occonfig/v1"
)

// command returns what $OCCONFIG_COMMAND prints, be its answer yes or no.
func command(t *testing.T, arguments ...string) []byte {
	path := os.Getenv("OCCONFIG_COMMAND")
	if path == "" {
		t.Skip("$OCCONFIG_COMMAND is not set")
	}
	output, err := exec.Command(path, arguments...).Output()
	if exit, ran := err.(*exec.ExitError); err != nil && (!ran || exit.ExitCode() != 1) {
		t.Fatalf("%v: %v", arguments, err)
	}
	return output
}

// asCommand also fails if T lacks a member of the command's JSON.
func asCommand[T any](t *testing.T, ours T, arguments ...string) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(command(t, append(arguments, "-o", "json")...)))
	decoder.DisallowUnknownFields()
	var theirs T
	if err := decoder.Decode(&theirs); err != nil {
		t.Fatalf("%v: %v", arguments, err)
	}
	same(t, decoder.Decode(new(any)), io.EOF)
	same(t, string(must(json.Marshal(ours))), string(must(json.Marshal(theirs))))
}

func TestSameAsTheCommand(t *testing.T) {
	schema := must(oc.BuiltinSchema(nil))
	for _, name := range []string{"apiserver", "clusterversion", "featuregate", "infrastructure", "network", "proxy"} {
		path := sample + name + ".yaml"
		asCommand(t, load(path), "convert", path)
		same(t, string(must(oc.Marshal(load(path), oc.YAML))), string(command(t, "convert", path, "-o", "yaml")))
		asCommand(t, must(schema.Validate(load(path), nil)), "validate", path)
		asCommand(t, must(oc.Explain(name, "spec", &oc.ExplainOptions{Recursive: true})), "explain", name+".spec", "--recursive")
	}
	invalid := fixtures + "go/invalid.yaml"
	asCommand(t, must(schema.Validate(load(invalid), nil)), "validate", invalid)

	archive := must(oc.OpenArchive(sample, nil))
	infra := must(oc.Get[v1.Infrastructure](t.Context(), archive, "", nil))
	asCommand(t, infra, "get", "infrastructure", "cluster", "-f", sample)
	vips := must(oc.VIPsOf(infra))
	asCommand(t, vips, "vips", "-f", sample)
	asCommand(t, must(archive.Status(t.Context())), "status", "-f", sample)

	graph, csv := fixtures+"go/graph.json", fixtures+"go/csv.yaml"
	asCommand(t, must(oc.UpdatesFrom(load(graph), "4.18.1", nil)), "updates", "--graph", graph, "--from", "4.18.1")
	asCommand(t, must(oc.OwnedAPIsOf(load(csv), nil)), "owned-apis", csv)

	roles := must(oc.Roles([]oc.Need{{Verbs: "get", Resource: "proxies"}}, &oc.RoleOptions{User: "me"}))
	sameObjects(t, roles, "rbac", "--need", "get:proxies", "--user", "me")

	ids := &oc.RenderOptions{InfraID: "demo-x7k2p", ClusterID: "00000000-0000-4000-8000-000000000000"}
	for _, path := range must(filepath.Glob(fixtures + "render/*.yaml")) {
		sameObjects(t, must(oc.Render(load(path), ids)).Objects,
			"render", path, "--infra-id", ids.InfraID, "--cluster-id", ids.ClusterID)
	}
}

func sameObjects(t *testing.T, ours []*oc.Object, arguments ...string) {
	t.Helper()
	theirs := must(oc.ParseAll[oc.Object](command(t, arguments...), &oc.ParseOptions{UnwrapLists: true}))
	same(t, must(oc.From(ours)).String(), must(oc.From(theirs)).String())
}
