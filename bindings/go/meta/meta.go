// Package meta holds what the types of every kind share.
//
// In all the generated packages a field that is absent is nil, and a field's getter returns the
// zero value if the field, or the struct itself, is nil. They need neither cgo nor the C library.
package meta

import (
	"encoding/json"
	"strconv"
)

// Object is a pointer to a kind's struct, or to its list's.
type Object interface {
	// TypeMeta tells the type's apiVersion and kind, whatever its fields hold. It works on nil.
	TypeMeta() (apiVersion, kind string)
}

// Unknown is a JSON object of the members that a struct has no field for, or empty.
// Package occonfig fills it in and writes it back; encoding/json passes over it.
type Unknown string

// Ptr makes a present field of a value.
func Ptr[T any](value T) *T { return &value }

// IntOrString is a field that holds either, such as a quantity.
type IntOrString struct {
	IsString bool
	IntVal   int64
	StrVal   string
}

// String returns the string, or the integer in decimal.
func (v IntOrString) String() string {
	if v.IsString {
		return v.StrVal
	}
	return strconv.FormatInt(v.IntVal, 10)
}

// MarshalJSON writes the string or the integer.
func (v IntOrString) MarshalJSON() ([]byte, error) {
	if v.IsString {
		return json.Marshal(v.StrVal)
	}
	return json.Marshal(v.IntVal)
}

// UnmarshalJSON reads either.
func (v *IntOrString) UnmarshalJSON(text []byte) error {
	*v = IntOrString{IsString: len(text) > 0 && text[0] == '"'}
	if v.IsString {
		return json.Unmarshal(text, &v.StrVal)
	}
	return json.Unmarshal(text, &v.IntVal)
}
