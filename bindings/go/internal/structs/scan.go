// Package structs moves JSON into and out of Go values. Unlike encoding/json it matches keys
// exactly, as a server does, and keeps what a struct has no field for in its meta.Unknown.
//
// All JSON here is valid and has no white space: the C library or encoding/json wrote it.
package structs

import (
	"encoding/json"
	"iter"
	"strings"
)

// cut splits off the first value, or key, and drops the comma or colon after it.
func cut(text string) (first, rest string) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',', ':':
			if depth == 0 {
				return text[:i], text[i+1:]
			}
		}
	}
	return text, ""
}

// items yields the items of a list.
func items(list string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for index, item, rest := 0, "", list[1:len(list)-1]; rest != ""; index++ {
			if item, rest = cut(rest); !yield(index, item) {
				return
			}
		}
	}
}

// members yields the keys of a map, still quoted, with their values.
func members(object string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for key, value, rest := "", "", object[1:len(object)-1]; rest != ""; {
			key, rest = cut(rest)
			if value, rest = cut(rest); !yield(key, value) {
				return
			}
		}
	}
}

func unquote(text string) string {
	if !strings.Contains(text, `\`) {
		return text[1 : len(text)-1]
	}
	var plain string
	_ = json.Unmarshal([]byte(text), &plain) // it is a valid string
	return plain
}

func joinMembers(members []string) string { return "{" + strings.Join(members, ",") + "}" }
