package clientgo

import (
	"errors"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"occonfig.example/occonfig"
)

var statuses = map[occonfig.Code]metav1.Status{
	occonfig.ErrUnauthorized: {Code: http.StatusUnauthorized, Reason: metav1.StatusReasonUnauthorized},
	occonfig.ErrForbidden:    {Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden},
	occonfig.ErrNotFound:     {Code: http.StatusNotFound, Reason: metav1.StatusReasonNotFound},
	occonfig.ErrNotServed:    {Code: http.StatusNotFound, Reason: metav1.StatusReasonNotFound},
	occonfig.ErrExists:       {Code: http.StatusConflict, Reason: metav1.StatusReasonAlreadyExists},
	occonfig.ErrConflict:     {Code: http.StatusConflict, Reason: metav1.StatusReasonConflict},
	occonfig.ErrInvalid:      {Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid},
}

// Error makes a refusal of occonfig's one that apierrors.IsNotFound, retry.RetryOnConflict and the
// like understand. errors.Is and errors.As still find the original. Any other error, or nil, is
// returned as it is.
func Error(err error) error {
	var ours *occonfig.Error
	if !errors.As(err, &ours) {
		return err
	}
	status, known := statuses[ours.Code]
	if !known && ours.HTTPStatus < http.StatusBadRequest {
		return err
	}
	if !known {
		status.Code = int32(ours.HTTPStatus) // apierrors goes by this where there is no reason
	}
	status.Status, status.Message = metav1.StatusFailure, err.Error()
	if ours.Field != "" {
		cause := metav1.StatusCause{Type: metav1.CauseTypeFieldValueInvalid, Field: ours.Field, Message: ours.Message}
		status.Details = &metav1.StatusDetails{Causes: []metav1.StatusCause{cause}}
	}
	return &refusal{&apierrors.StatusError{ErrStatus: status}, err}
}

type refusal struct {
	*apierrors.StatusError
	original error
}

func (r *refusal) Unwrap() []error { return []error{r.StatusError, r.original} }
