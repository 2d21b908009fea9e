package occonfig

// #include <occonfig/scalar.h>
// #include <occonfig/semver.h>
import "C"

// ParseQuantity reads one such as "500m" or "2Gi" in units of ten to the scale, rounded away from
// zero. For times and durations, package time reads what objects hold.
func ParseQuantity(text string, scale int32) (_ int64, err error) {
	c := begin()
	defer c.end(&err)
	var value C.int64_t
	c.check(C.occonfig_quantity_parse(&value, c.text(text), C.int(scale), c.error))
	return int64(value), nil
}

// CompareVersions returns -1, 0 or 1 as a comes before, with or after b by Semantic Versioning.
func CompareVersions(a, b string) (_ int, err error) {
	c := begin()
	defer c.end(&err)
	var order C.int
	c.check(C.occonfig_semver_compare(&order, c.text(a), c.text(b), c.error))
	return int(order), nil
}
