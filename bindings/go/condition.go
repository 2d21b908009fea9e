package occonfig

// #include <occonfig/condition.h>
import "C"

import "time"

// Condition is one of the status.conditions of an object of any kind.
type Condition struct {
	Type               string
	Status             string // "True", "False" or "Unknown"
	Reason, Message    string
	LastTransitionTime time.Time
}

func (c *call) condition(condition *C.occonfig_condition) *Condition {
	defer C.occonfig_condition_free(condition)
	return result[Condition](c, condition.raw)
}

// ConditionIs tells whether the condition has that status. One that is absent has none.
func ConditionIs(object any, conditionType, status string) (_ bool, err error) {
	c := begin()
	defer c.end(&err)
	var holds C.bool
	c.check(C.occonfig_condition_is(&holds, c.object(object), c.text(conditionType), c.text(status), c.error))
	return bool(holds), nil
}

// GetCondition returns the first condition of that type, or ErrAbsent.
func GetCondition(object any, conditionType string) (_ *Condition, err error) {
	c := begin()
	defer c.end(&err)
	var condition *C.occonfig_condition
	c.check(C.occonfig_condition_get(&condition, c.object(object), c.text(conditionType), c.error))
	return c.condition(condition), nil
}

// SetCondition returns a copy of the object with the condition. Its time, by default the present,
// is used only if the status changes.
func SetCondition[T any](object *T, condition Condition) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	return decode[T](c, c.made(func(changed **C.occonfig_object) C.occonfig_code {
		return C.occonfig_condition_set(changed, c.object(object), c.text(condition.Type),
			c.text(condition.Status), c.optional(condition.Reason), c.optional(condition.Message),
			orPresent(condition.LastTransitionTime), c.error)
	}))
}

func orPresent(now time.Time) C.int64_t {
	if now.IsZero() {
		now = time.Now()
	}
	return C.int64_t(now.Unix())
}

// RemoveCondition returns a copy of the object with no condition of that type.
func RemoveCondition[T any](object *T, conditionType string) (_ *T, err error) {
	c := begin()
	defer c.end(&err)
	return decode[T](c, c.made(func(changed **C.occonfig_object) C.occonfig_code {
		return C.occonfig_condition_remove(changed, c.object(object), c.text(conditionType), c.error)
	}))
}

// RollUpOptions are for RollUpConditions.
type RollUpOptions struct {
	// How long a bad status must last before it counts: by default two minutes for Degraded, and no
	// time for the rest. Negative for no time.
	Inertia time.Duration
	Now     time.Time // the present by default
}

// RollUpConditions returns one condition for all whose type ends in that one, as "Degraded" for
// "RouterDegraded" and "CertsDegraded".
func RollUpConditions(object any, conditionType string, options *RollUpOptions) (_ *Condition, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	var condition *C.occonfig_condition
	c.check(C.occonfig_condition_roll_up(&condition, c.object(object), c.text(conditionType),
		orPresent(options.Now), &C.occonfig_roll_up_options{
			size:       C.sizeof_occonfig_roll_up_options,
			inertia_ms: milliseconds(options.Inertia),
		}, c.error))
	return c.condition(condition), nil
}

// DiffConditions says for a log how they changed, in a line for each. Either object may be nil.
func DiffConditions(before, after any) (_ string, err error) {
	c := begin()
	defer c.end(&err)
	var text *C.char
	c.check(C.occonfig_condition_diff(&text, c.optionalObject(before), c.optionalObject(after), c.error))
	return takeText(text), nil
}
