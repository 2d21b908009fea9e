// Command peer times the Go stack as speed.c times occonfig:
//
//	peer decode|encode FILE
//	peer validate FILE CRD
package main

import (
	"encoding/json"
	"log"
	"os"
	"time"

	"occonfig.example/occonfig/scheme"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// decode takes the path of client-go's serializer: YAML becomes JSON first.
func decode(text []byte, into any) {
	if text[0] != '{' {
		text = must(yaml.YAMLToJSON(text))
	}
	check(kjson.UnmarshalCaseSensitivePreserveInts(text, into))
}

func nanoseconds(stretch time.Duration, work func()) float64 {
	start, runs := time.Now(), 0
	for ; time.Since(start) < stretch; runs++ {
		work()
	}
	return float64(time.Since(start).Nanoseconds()) / float64(runs)
}

func main() {
	task, text := os.Args[1], must(os.ReadFile(os.Args[2]))
	var head struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
	}
	decode(text, &head)

	var result any
	work := func() {
		result = scheme.New(head.APIVersion, head.Kind)
		decode(text, result)
	}
	switch task {
	case "encode":
		work()
		object := result
		work = func() { result = json.RawMessage(must(json.Marshal(object))) }
	case "validate":
		validator := newValidator(must(os.ReadFile(os.Args[3])))
		objects := validator.prepare(text)
		work = func() { result = validator.countInvalid(objects) }
	}

	nanoseconds(50*time.Millisecond, work)
	mean := nanoseconds(150*time.Millisecond, work)
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{"ns": mean, "result": result}))
}
