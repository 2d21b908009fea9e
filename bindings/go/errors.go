package occonfig

// #include <occonfig/error.h>
import "C"

import (
	"errors"
	"fmt"
)

// Code is a kind of failure, for errors.Is. A newer library may give codes that are not named here.
type Code int

const (
	ErrNoMemory    Code = C.OCCONFIG_ENOMEM
	ErrArgument    Code = C.OCCONFIG_EARGUMENT    // the call was given something it cannot take
	ErrABI         Code = C.OCCONFIG_EABI         // the program was built for a newer library
	ErrUnsupported Code = C.OCCONFIG_EUNSUPPORTED // this reader or this build cannot do that
	ErrIO          Code = C.OCCONFIG_EIO          // a file could not be read or written
	ErrLimit       Code = C.OCCONFIG_ELIMIT       // input is past a limit

	ErrSyntax   Code = C.OCCONFIG_ESYNTAX   // text is malformed
	ErrKind     Code = C.OCCONFIG_EKIND     // an object is not of the kind that was asked for
	ErrType     Code = C.OCCONFIG_ETYPE     // a field holds the wrong type
	ErrAbsent   Code = C.OCCONFIG_EABSENT   // a field or entry that is needed is not there
	ErrInvalid  Code = C.OCCONFIG_EINVALID  // an object breaks a rule
	ErrMismatch Code = C.OCCONFIG_EMISMATCH // two things that must agree do not
	ErrBlocked  Code = C.OCCONFIG_EBLOCKED  // a precondition forbids the change

	ErrConfig       Code = C.OCCONFIG_ECONFIG       // no usable kubeconfig or credentials
	ErrConnect      Code = C.OCCONFIG_ECONNECT      // the server could not be reached
	ErrTLS          Code = C.OCCONFIG_ETLS          // the handshake or the certificate failed
	ErrTimeout      Code = C.OCCONFIG_ETIMEOUT      // the deadline passed
	ErrCanceled     Code = C.OCCONFIG_ECANCELED     // the context was canceled
	ErrUnauthorized Code = C.OCCONFIG_EUNAUTHORIZED // the server refuses the credentials
	ErrForbidden    Code = C.OCCONFIG_EFORBIDDEN    // the user lacks a right
	ErrNotFound     Code = C.OCCONFIG_ENOTFOUND     // no object has that name
	ErrNotServed    Code = C.OCCONFIG_ENOTSERVED    // the cluster does not serve that kind
	ErrExists       Code = C.OCCONFIG_EEXISTS       // an object has that name already
	ErrConflict     Code = C.OCCONFIG_ECONFLICT     // the object changed since it was read
	ErrServer       Code = C.OCCONFIG_ESERVER       // any other refusal or fault of the server
)

// ErrClosed is the error of a call on something that was closed, or never opened. It is an
// [*Error] whose code is ErrArgument.
var ErrClosed error = &Error{Code: ErrArgument, Message: "occonfig: use after Close"}

// Error returns the code's name, such as "EFORBIDDEN".
func (c Code) Error() string { return C.GoString(C.occonfig_code_name(C.occonfig_code(c))) }

// Error says where and why a call failed. What is unknown is zero.
type Error struct {
	Code         Code
	Message      string // the place and the cause, for people
	File         string
	Field        string // "spec.list[0].name"
	Line, Column int
	HTTPStatus   int
	cause        error
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Unwrap gives the code, and what led to it in Go, such as context.Canceled.
func (e *Error) Unwrap() []error {
	if e.cause == nil {
		return []error{e.Code}
	}
	return []error{e.Code, e.cause}
}

func errorf(code Code, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: cause.Error(), cause: errors.Unwrap(cause)}
}

func copyError(from *C.occonfig_error) *Error {
	return &Error{
		Code:       Code(C.occonfig_error_code(from)),
		Message:    C.GoString(C.occonfig_error_message(from)),
		File:       C.GoString(C.occonfig_error_file(from)),
		Field:      C.GoString(C.occonfig_error_field(from)),
		Line:       int(C.occonfig_error_line(from)),
		Column:     int(C.occonfig_error_column(from)),
		HTTPStatus: int(C.occonfig_error_http_status(from)),
	}
}
