package structs

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Rescue keeps a merge patch from dropping or adding fields, as it would by replacing a list. The
// patch was made against seen, which is what a struct made of whole. What was left as it was, in
// any item, gets its own form back; if an item that has more to it may have been edited, Rescue
// fails.
func Rescue(patch, seen, whole string) (string, error) {
	rescued, err := rescue(untyped(patch), untyped(seen), untyped(whole), "")
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(rescued)
	return string(text), err
}

func rescue(patch, seen, whole any, pointer string) (_ any, err error) {
	switch patch := patch.(type) {
	case map[string]any:
		seen, _ := seen.(map[string]any)
		whole, _ := whole.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(patch)) {
			patch[key], err = rescue(patch[key], seen[key], whole[key], pointer+"/"+key)
			if err != nil {
				return nil, err
			}
		}
	case []any:
		seen, _ := seen.([]any)
		if whole, _ := whole.([]any); len(seen) == len(whole) {
			err = rescueItems(patch, seen, whole, pointer)
		}
	}
	return patch, err
}

func rescueItems(edited, seen, whole []any, pointer string) error {
	unclaimed := map[string][]int{} // positions in seen, by the item's text
	for index, item := range seen {
		text := canonical(item)
		unclaimed[text] = append(unclaimed[text], index)
	}

	claimed, changed := make([]bool, len(seen)), []int{}
	for index, item := range edited {
		text := canonical(item)
		if same := unclaimed[text]; len(same) > 0 {
			edited[index], claimed[same[0]], unclaimed[text] = whole[same[0]], true, same[1:]
		} else {
			changed = append(changed, index)
		}
	}
	for index := range seen {
		if len(changed) > 0 && !claimed[index] && !covers(seen[index], whole[index]) {
			return fmt.Errorf("%s/%d has fields that the Go type lacks, which this edit would drop",
				pointer, index)
		}
	}
	for index, item := range seen {
		if claimed[index] || len(changed) == 0 {
			continue
		}
		// A wrong guess is harmless: only members that equal the item's are touched.
		best := slices.MaxFunc(changed, func(a, b int) int {
			return likeness(edited[a], item) - likeness(edited[b], item)
		})
		changed = slices.DeleteFunc(changed, func(position int) bool { return position == best })
		restore(edited[best], item, whole[index])
	}
	return nil
}

// likeness is the number of members that two values have in the same place.
func likeness(a, b any) (count int) {
	members, isMap := a.(map[string]any)
	if !isMap && reflect.DeepEqual(a, b) {
		return 1
	}
	others, _ := b.(map[string]any)
	for key, value := range members {
		count += likeness(value, others[key])
	}
	return count
}

// restore gives the members of an item that were not edited the form that they have in whole. That
// takes out the zero values which a struct writes for members that were absent.
func restore(edited, seen, whole any) {
	switch edited := edited.(type) {
	case map[string]any:
		seen, _ := seen.(map[string]any)
		whole, _ := whole.(map[string]any)
		for key, before := range seen {
			original, existed := whole[key]
			switch {
			case !reflect.DeepEqual(edited[key], before):
				restore(edited[key], before, original)
			case existed:
				edited[key] = original
			default:
				delete(edited, key)
			}
		}
	case []any:
		seen, _ := seen.([]any)
		if whole, _ := whole.([]any); len(seen) == len(whole) {
			_ = rescueItems(edited, seen, whole, "") // it cannot fail: seen covers whole
		}
	}
}

func canonical(value any) string {
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}

// covers tells whether seen has every member that whole has, nulls aside.
func covers(seen, whole any) bool {
	switch whole := whole.(type) {
	case map[string]any:
		seen, _ := seen.(map[string]any)
		for key, value := range whole {
			if _, has := seen[key]; value != nil && (!has || !covers(seen[key], value)) {
				return false
			}
		}
	case []any:
		seen, _ := seen.([]any)
		return slices.EqualFunc(seen, whole, covers)
	}
	return true
}
