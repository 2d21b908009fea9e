package occonfig

// #include <occonfig/table.h>
import "C"

import "time"

// Table is what `oc get` prints, as a server's meta.k8s.io/v1 Table has it.
type Table struct {
	ColumnDefinitions []TableColumn `json:"columnDefinitions"`
	Rows              []TableRow    `json:"rows"`
}

// TableColumn is the heading of a column.
type TableColumn struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Priority int    `json:"priority"` // the column is for `-o wide` unless this is 0
}

// TableRow is one object. An integer is an int64, and a cell with no value is nil.
type TableRow struct {
	Cells []any `json:"cells"`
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
	return decode[Table](c, c.made(func(table **C.occonfig_object) C.occonfig_code {
		return C.occonfig_table_of(table, c.object(object), &options, c.error)
	}))
}
