package structs

import (
	"encoding/json"
	"maps"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"occonfig.example/occonfig/meta"
	v1 "occonfig.example/occonfig/v1"
)

type (
	word  string
	level int8

	// length is a number that has a JSON form of its own.
	length int

	inner struct {
		Name, Shadowed string
		Flag           *bool `json:"<flag>"`
	}

	quotedNumber struct {
		Count int `json:"count,string"`
	}

	// own has what users put in their structs, and itself.
	own struct {
		inner
		Shadowed level
		Skipped  string `json:"-"`
		Word     word   `json:"wörd"`
		Bool     bool
		Int32    int32
		Uint     uint16
		Float    float32
		Length   length
		Number   json.Number
		Big      *big.Int
		Bytes    []byte
		Pair     [2]int
		Raw      json.RawMessage
		Time     time.Time
		Address  *netip.Addr
		Either   *meta.IntOrString
		Quoted   quotedNumber
		Any      any
		Error    error
		Twice    **string
		ByWord   map[word]*inner
		ByName   map[string]inner
		ByNumber map[int]string
		Table    [][]int64
		Next     *own
		Children []own
		Unknown  meta.Unknown
	}
)

func (l *length) UnmarshalText(text []byte) error {
	*l = length(len(text))
	return nil
}

var (
	numbers = strings.Fields(`0 -0 1 -7 127 128 -129 65536 2147483648 1.5 1.0 1e2 -2.5e-7 1e39
		9223372036854775807 -9223372036854775808 9223372036854775808 123456789012345678901234567890`)
	wholeStrings = strings.Fields(`"" "12" "null" "aGk=" "192.0.2.1" "2025-03-12T14:15:42Z"`)
	stringPieces = strings.Fields(`a Name é 😀 , : [ ] { } ' \" \\ \\\\ \/ \n \t \b \f \r \u0000 \u009f
		\u2028 \ud83d\ude00 \ud83d`)
)

// writer makes JSON that mostly fits a type.
type writer struct{ *rand.Rand }

func pick[T any](w writer, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w writer) some(separator string, part func() string) string {
	parts := make([]string, w.IntN(5))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

func (w writer) text() string {
	pieced := `"` + w.some("", func() string { return pick(w, stringPieces...) }) + `"`
	return pick(w, pieced, pick(w, wholeStrings...))
}

func (w writer) member(t reflect.Type, depth int) string {
	if t.Kind() == reflect.Map {
		return w.text() + ":" + w.value(t.Elem(), depth)
	}
	fields := layoutOf(t).fields
	if len(fields) == 0 || w.IntN(8) == 0 {
		return w.text() + ":" + w.value(reflect.TypeFor[any](), depth)
	}
	key := pick(w, slices.Sorted(maps.Keys(fields))...)
	return string(must(json.Marshal(key))) + ":" + w.value(t.FieldByIndex(fields[key].index).Type, depth)
}

func (w writer) value(t reflect.Type, depth int) string {
	if t.Kind() == reflect.Interface || w.IntN(12) == 0 || layoutOf(t).opaque && w.IntN(2) == 0 {
		t = reflect.TypeOf(pick[any](w, nil, true, 0, "", []any{}, map[string]any{}))
	}
	if t == nil || depth == 0 {
		return "null"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return w.value(t.Elem(), depth)
	case reflect.Struct, reflect.Map:
		return "{" + w.some(",", func() string { return w.member(t, depth-1) }) + "}"
	case reflect.Slice, reflect.Array:
		return "[" + w.some(",", func() string { return w.value(t.Elem(), depth-1) }) + "]"
	case reflect.String:
		return w.text()
	case reflect.Bool:
		return pick(w, "true", "false")
	}
	return pick(w, numbers...)
}

func TestDecodeAgreesWithTheReference(t *testing.T) {
	const rounds = 1000
	for _, example := range []any{
		own{}, []*own{}, map[string]any{}, map[string][]level{}, new(string), length(0),
		v1.Infrastructure{}, v1.ClusterOperatorList{}, v1.ClusterVersion{}, meta.ObjectMeta{},
	} {
		target, w, mismatches := reflect.TypeOf(example), writer{rand.New(rand.NewPCG(1, 2))}, 0
		for range rounds {
			text, got, want := w.value(target, 7), reflect.New(target), reflect.New(target)
			mismatch := Decode(text, got.Interface())
			_, wanted := referenceDecode(text, want.Elem())
			if !reflect.DeepEqual(got.Interface(), want.Interface()) || !reflect.DeepEqual(mismatch, wanted) {
				t.Fatalf("%s\ngot  %+v, %v\nwant %+v, %v", text, got.Elem(), mismatch, want.Elem(), wanted)
			}
			if mismatch != nil {
				mismatches++
			}
		}
		if mismatches == 0 || mismatches == rounds {
			t.Errorf("%d of %d texts do not fit a %v", mismatches, rounds, target)
		}
	}
}
