package occonfig

// #include <occonfig/operator.h>
import "C"

import (
	"context"
	"time"
)

// OperatorReport is what ReportOperatorWith takes.
type OperatorReport struct {
	Sync         Sync
	Message      string
	Reason       string        // for the condition that gets the message
	Inertia      time.Duration // for which syncs must have failed before the operator is Degraded
	FieldManager string
	Remove       []string  // the types of conditions that are no longer wanted
	Now          time.Time // the present by default
}

// ReportOperatorWith is as ReportOperator, except that only a sync that is done makes Upgradeable
// True again.
func ReportOperatorWith[T any](ctx context.Context, r *Reader, wanted *T, report OperatorReport) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	return decode[T](c, c.made(func(stored **C.occonfig_object) C.occonfig_code {
		return C.occonfig_operator_report_with(stored, c.reader(ctx, r), c.object(wanted),
			C.occonfig_sync(report.Sync), c.optional(report.Message), orPresent(report.Now),
			&C.occonfig_report_options{
				size:          C.sizeof_occonfig_report_options,
				reason:        c.optional(report.Reason),
				inertia_ms:    milliseconds(report.Inertia),
				field_manager: c.optional(report.FieldManager),
				remove:        c.texts(report.Remove),
			}, c.error)
	}))
}
