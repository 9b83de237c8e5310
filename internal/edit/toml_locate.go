package edit

import (
	"slices"
	"strings"
)

// TOMLLine finds the line that sets key or, failing that, the longest part of it. It is 0 if there is none.
// Keys name no index, so an array of tables is searched as a whole.
func TOMLLine(text []byte, key Key) int {
	source := strings.TrimPrefix(string(text), "\ufeff")
	doc, err := readTOML("", source)
	if err != nil {
		return 0
	}
	doc.divide()
	best, offset := 0, -1
	for _, section := range doc.sections {
		for i, statement := range section.lines {
			if statement.key == nil {
				continue
			}
			full := slices.Concat(section.key, statement.key)
			if i == 0 && section.key != nil {
				full = statement.key
			}
			shared := 0
			for shared < min(len(full), len(key)) && full[shared] == key[shared] {
				shared++
			}
			if shared > best && (shared == len(key) || shared == len(full)) {
				best, offset = shared, statement.offset
			}
		}
	}
	if offset < 0 {
		return 0
	}
	return strings.Count(source[:offset], "\n") + 1
}
