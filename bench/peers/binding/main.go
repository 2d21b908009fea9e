// Command binding times two ways from JSON to the Go binding's structs:
//
//	binding occonfig|encoding/json FILE
package main

import (
	"encoding/json"
	"log"
	"os"
	"time"

	"occonfig.example/occonfig"
	configv1 "occonfig.example/occonfig/v1"
)

type parser func(text []byte) (any, error)

func parsers[T any]() map[string]parser {
	return map[string]parser{
		"occonfig": func(text []byte) (any, error) { return occonfig.Parse[T](text, nil) },
		"encoding/json": func(text []byte) (any, error) {
			object := new(T)
			return object, json.Unmarshal(text, object)
		},
	}
}

var byKind = map[string]map[string]parser{
	"Infrastructure":      parsers[configv1.Infrastructure](),
	"ClusterOperatorList": parsers[configv1.ClusterOperatorList](),
	"ClusterVersion":      parsers[configv1.ClusterVersion](),
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func nanoseconds(stretch time.Duration, work func()) float64 {
	start, runs := time.Now(), 0
	for ; time.Since(start) < stretch; runs++ {
		work()
	}
	return float64(time.Since(start).Nanoseconds()) / float64(runs)
}

func main() {
	text := must(os.ReadFile(os.Args[2]))
	kind := must(occonfig.Parse[occonfig.Object](text, nil)).Kind()
	parse, known := byKind[kind][os.Args[1]]
	if !known {
		log.Fatalf("%s has no parser here for a %s", os.Args[1], kind)
	}

	var result any
	work := func() { result = must(parse(text)) }
	nanoseconds(50*time.Millisecond, work)
	mean := nanoseconds(150*time.Millisecond, work)
	must(os.Stdout.Write(must(json.Marshal(map[string]any{"ns": mean, "result": result}))))
}
