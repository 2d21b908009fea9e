package occonfig_test

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	oc "occonfig.example/occonfig"
	v1 "occonfig.example/occonfig/v1"
)

// echo is a server that answers with what it was sent, and with a warning.
func echo(t *testing.T) *oc.Reader {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("limit") {
			<-r.Context().Done()
			return
		}
		body := must(io.ReadAll(r.Body))
		sent := fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header.Get("Content-Type"), " ", string(body))
		w.Header().Set("Warning", fmt.Sprintf("299 - %q", r.Header.Get("Authorization")[:6]+" "+sent))
		ok(json.NewEncoder(w).Encode(map[string]string{"kind": "Echo", "sent": sent}))
	}))
	t.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	reader := must(oc.Connect(&oc.ConnectOptions{Server: server.URL, Token: "a-dummy-token", CA: string(ca)}))
	t.Cleanup(func() { reader.Close() })
	same(t, reader.Server(), server.URL)
	return reader
}

func logged(reader *oc.Reader) (*oc.Reader, *bytes.Buffer) {
	var log bytes.Buffer
	handler := slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})
	return must(reader.WithLogger(slog.New(handler))), &log
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s\nlacks %s", text, part)
		}
	}
}

func TestRequestsAsTheyAreSent(t *testing.T) {
	reader, log := logged(echo(t))
	pods := oc.RequestOptions{APIVersion: "v1", Resource: "pods", Namespace: "a"}
	eviction := map[string]string{"kind": "Eviction"}
	has(t, at(must(oc.Post[oc.Object](t.Context(), reader, "b", "eviction", eviction, &pods)), "/sent"),
		"POST /api/v1/namespaces/a/pods/b/eviction?", "Eviction")

	pods.PatchType, pods.Strict = oc.PatchJSON, true
	for _, steps := range []any{[]map[string]string{{"op": "remove"}}, json.RawMessage(`[{"op":"remove"}]`)} {
		has(t, at(must(oc.Patch[oc.Object](t.Context(), reader, "b", steps, &pods)), "/sent"),
			"fieldValidation=Strict", `json-patch+json [{\"op\":\"remove\"}]`)
	}
	pods.IfUID, pods.IfResourceVersion, pods.Propagation = "u", "7", oc.PropagationOrphan
	ok(oc.Delete[oc.Object](t.Context(), reader, "b", &pods))
	has(t, log.String(), `\"uid\":\"u\",\"resourceVersion\":\"7\"`, "Orphan")
}

func TestALoggerLastsAsLongAsReadersMadeFromItsOwn(t *testing.T) {
	reader, log := logged(echo(t))
	reader = must(reader.WithFallback())
	runtime.GC()
	runtime.GC()
	must(reader.GetPath(t.Context(), "/version"))
	has(t, log.String(), `"DEBUG","msg":"get /version: 200"`, `"WARN","msg":"Bearer GET /version`)
}

func TestOpeningAWatchHasItsOwnTimeout(t *testing.T) {
	options := &oc.WatchOptions{FillTimeout: 50 * time.Millisecond}
	fails(t, errOf(oc.Watch[v1.ClusterOperator](t.Context(), echo(t), "", options)), oc.ErrTimeout, "")
}
