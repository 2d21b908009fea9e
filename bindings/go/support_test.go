package occonfig_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	oc "occonfig.example/occonfig"
)

const (
	sample   = "../../examples/cluster/"
	fixtures = "../../tests/fixtures/"
	v1Group  = "config.openshift.io/v1"
)

// must panics on an error, which ends the run with the line that had it.
func must[T any](value T, err error) T {
	ok(err)
	return value
}

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func errOf[T any](_ T, err error) error { return err }

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func fails(t *testing.T, err, want error, text string) *oc.Error {
	t.Helper()
	if !errors.Is(err, want) || err != nil && !strings.Contains(err.Error(), text) {
		t.Fatalf("got %#v, want %v with %q", err, want, text)
	}
	var found *oc.Error
	if err != nil && !errors.As(err, &found) {
		t.Fatalf("%#v is no *Error", err)
	}
	return found
}

// at is the JSON at a pointer, or "-".
func at(object any, pointer string) string {
	value, err := oc.Find[json.RawMessage](object, pointer)
	if errors.Is(err, oc.ErrAbsent) {
		return "-"
	}
	return string(must(value, err))
}

func parse(text string) *oc.Object { return must(oc.Parse[oc.Object]([]byte(text), nil)) }

func load(path string) *oc.Object { return must(oc.Load[oc.Object](path, nil)) }

// config makes an object of config.openshift.io/v1 from the YAML of its other members.
func config(kind, format string, args ...any) *oc.Object {
	return parse("{apiVersion: " + v1Group + ", kind: " + kind + ", " + fmt.Sprintf(format, args...) + "}")
}

func operator(metadata string) *oc.Object {
	return config("ClusterOperator", "metadata: {%s}, spec: {}", metadata)
}

func names[T any, P interface {
	*T
	GetName() string
}](objects []*T) string {
	var all []string
	for _, object := range objects {
		all = append(all, P(object).GetName())
	}
	return strings.Join(all, " ")
}
