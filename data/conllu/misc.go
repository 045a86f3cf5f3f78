package conllu

import "strings"

// MiscValue returns the value of the first item "key=value" in a MISC column, or "" for a bare "key".
func MiscValue(misc, key string) (string, bool) {
	_, item, _ := cutItem(misc, key)
	if item == "" {
		return "", false
	}
	return strings.TrimPrefix(item[len(key):], "="), true
}

// SetMisc returns misc with "key=value" in place of the item of that name, or else at its end.
func SetMisc(misc, key, value string) string {
	if isGap(misc) {
		return key + "=" + value
	}
	before, item, after := cutItem(misc, key)
	if item == "" {
		return misc + "|" + key + "=" + value
	}
	return before + key + "=" + value + after
}

// cutItem cuts misc round its first item of the given name. The item is "" if there is none.
func cutItem(misc, key string) (before, item, after string) {
	start := 0
	for item := range strings.SplitSeq(misc, "|") {
		if rest, ok := strings.CutPrefix(item, key); ok && (rest == "" || rest[0] == '=') {
			return misc[:start], item, misc[start+len(item):]
		}
		start += len(item) + 1
	}
	return misc, "", ""
}

func isGap(column string) bool { return column == Gap || column == "" }
