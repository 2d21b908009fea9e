package occonfig

// #include <occonfig/table.h>
import "C"

import "time"

// Table is what `oc get` prints. A cell with no value is nil.
type Table struct {
	ColumnDefinitions []struct {
		Name, Type string
		Priority   int // a column is for `-o wide` unless this is 0
	}
	Rows []struct{ Cells []any }
}

// TableOf makes the table for an object, or for a list of one kind. Ages count up to now, whose
// zero value is the present.
func TableOf(object any, now time.Time) (_ *Table, err error) {
	c := begin()
	defer c.end(&err)
	options := C.occonfig_table_options{size: C.sizeof_occonfig_table_options}
	if !now.IsZero() {
		options.now = C.int64_t(now.Unix())
	}
	table := c.made(func(table **C.occonfig_object) C.occonfig_code {
		return C.occonfig_table_of(table, c.object(object), &options, c.error)
	})
	return result[Table](c, C.occonfig_object_value(table)), nil
}
