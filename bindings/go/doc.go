// Package occonfig reads, checks and edits OpenShift's cluster configuration through the C library
// of that name, which it finds with pkg-config.
//
// # Objects
//
// A type parameter T says what an object is to become: a struct of package v1 or its siblings, a
// struct of the caller's with json tags, such as openshift/api's, a map[string]any, or an [Object],
// which keeps all as it was read. A parameter of type any takes those by value or by pointer; a slice
// of them counts as a List.
//
// A type tells its kind if it is a [meta.Object], or if it is named after a built-in kind in a
// package whose path ends in config/VERSION. Then a value of it needs no apiVersion and kind, and
// decoding another kind into it is an [ErrKind]. A typed list also takes a List of its kind.
//
// A field whose value T cannot hold is an [ErrType], and the one error that comes with a result:
// the field is zero, and the others are filled.
//
// # Options
//
// Options may be nil, and zero is the default of each of their fields. The C headers say more of
// each call than is repeated here.
//
// # Lifetimes
//
// Everything is safe for concurrent use, though a [Watcher] advances for one caller at a time. What
// holds memory of the C library's is released once it is unreachable. A [Reader], a Watcher, a [Fake]
// and an OperandPlan also have Close, which releases sooner; it may be called twice, and while other
// calls run. Later calls fail with [ErrClosed], and whatever was made from the closed thing keeps
// working.
package occonfig
