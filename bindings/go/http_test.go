package occonfig_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"occonfig.example/occonfig/occonfigtest"
)

const configMaps = "https://fake.invalid/api/v1/namespaces/default/configmaps"

func send(ctx context.Context, t *testing.T, via http.RoundTripper, method, url, body string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := (&http.Client{Transport: via}).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func TestTransportAnswersAsItsUser(t *testing.T) {
	fake := occonfigtest.New(t).Fake
	for user, want := range map[string]int{"": http.StatusOK, "ann": http.StatusForbidden} {
		response := send(t.Context(), t, &occonfigtest.Transport{Fake: fake, User: user}, "GET", configMaps, "")
		if response.StatusCode != want || response.Header.Get("Content-Type") != "application/json" {
			t.Errorf("user %q: %s %v", user, response.Status, response.Header)
		}
	}
}

func TestAWatchEndsWithItsContextOrItsBody(t *testing.T) {
	for _, closes := range []bool{false, true} {
		via := &occonfigtest.Transport{Fake: occonfigtest.New(t).Fake}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		body := send(ctx, t, via, "GET", configMaps+"?watch=true", "").Body
		send(ctx, t, via, "POST", configMaps, `{"metadata": {"name": "a"}}`)

		lines := bufio.NewReader(body)
		if line, err := lines.ReadString('\n'); !strings.HasPrefix(line, `{"type":"ADDED"`) {
			t.Fatal(line, err)
		}
		ended := make(chan error)
		go func() {
			_, err := io.ReadAll(lines)
			ended <- err
		}()
		if closes {
			body.Close()
		} else {
			cancel()
		}
		if err := <-ended; errors.Is(err, context.Canceled) == closes {
			t.Errorf("closes=%v: %v", closes, err)
		}
	}
}
