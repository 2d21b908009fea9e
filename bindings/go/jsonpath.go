package occonfig

// #include <occonfig/jsonpath.h>
import "C"

import "encoding/json"

// JSONPath returns what `kubectl get -o jsonpath=TEMPLATE` prints.
func JSONPath(object any, template string) (_ string, err error) {
	c := begin()
	defer c.end(&err)
	var text *C.char
	var length C.size_t
	c.check(C.occonfig_jsonpath_format(&text, &length, c.object(object), c.text(template), c.error))
	defer C.occonfig_text_free(text)
	return C.GoStringN(text, C.int(length)), nil
}

// JSONPathValues returns each value that the template would print.
func JSONPathValues(object any, template string) (values []json.RawMessage, err error) {
	c := begin()
	defer c.end(&err)
	matches := c.made(func(matches **C.occonfig_object) C.occonfig_code {
		return C.occonfig_jsonpath_values(matches, c.object(object), c.text(template), c.error)
	})
	err = json.Unmarshal([]byte(c.json(matches)), &values)
	return values, err
}
