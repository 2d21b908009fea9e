// Bodies prints random objects of Kubernetes' own kinds as client-go would send them: a line each,
// with the protobuf in base64, a space, and the JSON.
//
//	bodies SEED COUNT API_VERSION KIND [API_VERSION KIND]...
package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"math/rand"
	"os"
	"strconv"

	"k8s.io/apimachinery/pkg/api/apitesting/fuzzer"
	metafuzzer "k8s.io/apimachinery/pkg/apis/meta/fuzzer"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/randfill"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	seed, count := must(strconv.Atoi(os.Args[1])), must(strconv.Atoi(os.Args[2]))
	filler := fuzzer.FuzzerFor(metafuzzer.Funcs, rand.NewSource(int64(seed)), scheme.Codecs)
	filler.NilChance(0.3).NumElements(0, 2).Funcs(func(entry *metav1.ManagedFieldsEntry, c randfill.Continue) {
		c.FillNoCustom(entry)
		entry.FieldsV1 = &metav1.FieldsV1{Raw: []byte(`{"f:a":{}}`)}
	})
	codec := protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)
	for names := os.Args[3:]; len(names) >= 2; names = names[2:] {
		kind := schema.FromAPIVersionAndKind(names[0], names[1])
		for range count {
			object := must(scheme.Scheme.New(kind))
			filler.Fill(object)
			object.GetObjectKind().SetGroupVersionKind(kind)
			body := must(runtime.Encode(codec, object))

			// Protobuf does not tell an empty list from none, so the JSON is of what it holds.
			text := must(json.Marshal(must(runtime.Decode(codec, body))))
			fmt.Println(base64.StdEncoding.EncodeToString(body), string(text))
		}
	}
}
