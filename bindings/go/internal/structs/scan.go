// Package structs moves JSON into and out of Go values. Unlike encoding/json it matches keys
// exactly, as a server does, and keeps what a struct has no field for in its meta.Unknown.
//
// All JSON here is valid and has no white space: the C library or encoding/json wrote it.
package structs

import (
	"encoding/json"
	"iter"
	"strconv"
	"strings"
)

// scanner reads a text from left to right.
type scanner struct {
	text string
	at   int
}

func (s *scanner) peek() byte { return s.text[s.at] }

// more steps to the next item or member of the list or map whose bracket, or whose latest value,
// the scanner has reached. If there is none, it steps past the end.
func (s *scanner) more() bool {
	if c := s.peek(); c == '[' || c == '{' {
		s.at++
		if c = s.peek(); c != ']' && c != '}' {
			return true
		}
	}
	s.at++
	return s.text[s.at-1] == ','
}

// quoted reads a string, with its quotes.
func (s *scanner) quoted() string {
	start := s.at
	for escaped := true; escaped; {
		s.at += 1 + strings.IndexByte(s.text[s.at+1:], '"')
		escaped = false
		for i := s.at - 1; s.text[i] == '\\'; i-- {
			escaped = !escaped
		}
	}
	s.at++
	return s.text[start:s.at]
}

// key reads a key, with its quotes, and steps to the value.
func (s *scanner) key() string {
	key := s.quoted()
	s.at++
	return key
}

// value reads a value of any type.
func (s *scanner) value() string {
	start := s.at
	switch s.peek() {
	case '"':
		return s.quoted()
	case '[':
		for s.more() {
			s.value()
		}
	case '{':
		for s.more() {
			s.key()
			s.value()
		}
	default:
		for s.at < len(s.text) && s.peek() != ',' && s.peek() != ']' && s.peek() != '}' {
			s.at++
		}
	}
	return s.text[start:s.at]
}

// items yields the items of a list.
func items(list string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		s := scanner{text: list}
		for index := 0; s.more() && yield(index, s.value()); index++ {
		}
	}
}

// members yields the keys of a map, still quoted, with their values.
func members(object string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		s := scanner{text: object}
		for s.more() && yield(s.key(), s.value()) {
		}
	}
}

func unquote(quoted string) string {
	text := quoted[1 : len(quoted)-1]
	at := strings.IndexByte(text, '\\')
	if at < 0 {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for ; at >= 0; at = strings.IndexByte(text, '\\') {
		char, _, rest, err := strconv.UnquoteChar(text[at:], '"')
		if err != nil {
			return unquoteSlowly(quoted)
		}
		plain.WriteString(text[:at])
		plain.WriteRune(char)
		text = rest
	}
	plain.WriteString(text)
	return plain.String()
}

// unquoteSlowly also knows the escapes that JSON has and Go lacks: \/ and surrogates.
func unquoteSlowly(quoted string) (plain string) {
	_ = json.Unmarshal([]byte(quoted), &plain) // it is a valid string
	return plain
}

func joinMembers(members []string) string { return "{" + strings.Join(members, ",") + "}" }
