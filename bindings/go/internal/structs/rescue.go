package structs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Rescue keeps a merge patch from dropping fields, as it would by replacing a list. The patch was
// made against seen, which is what a struct kept of whole. Items that were left as they were get
// their whole form back; if one that has more to it may have been edited, Rescue fails.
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

	claimed, anyNew := make([]bool, len(seen)), false
	for index, item := range edited {
		text := canonical(item)
		if same := unclaimed[text]; len(same) > 0 {
			edited[index], claimed[same[0]], unclaimed[text] = whole[same[0]], true, same[1:]
		} else {
			anyNew = true
		}
	}
	for index := range seen {
		if anyNew && !claimed[index] && !covers(seen[index], whole[index]) {
			return fmt.Errorf("%s/%d has fields that the Go type lacks, which this edit would drop",
				pointer, index)
		}
	}
	return nil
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
