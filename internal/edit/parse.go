package edit

import (
	"slices"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Input past these limits is refused before it is parsed.
const (
	MaxSize   = 64 << 20  // bytes in a file
	MaxDepth  = 200       // levels of nesting
	MaxValues = 2_000_000 // values in a JSON or TOML file; memory grows with their number
)

// Parse reads a file for editing. It does not keep or change text.
func Parse(format Format, text []byte) (Document, error) {
	bom, raw, err := splitBOM(text)
	if err != nil {
		return nil, err
	}
	source := string(raw)
	if err := format.screen(source); err != nil {
		return nil, err
	}
	if format != TOML {
		return parseJSON(format, bom, source, raw)
	}
	doc, err := parseTOML(bom, source)
	if err != nil {
		return nil, err
	}
	return doc, nil
}

// splitBOM refuses what no editor here can read, and sets a byte order mark aside.
func splitBOM(text []byte) (bom string, body []byte, err error) {
	if len(text) > MaxSize {
		return "", nil, fault.New("larger than the limit of %d MB", MaxSize>>20).Try("Make the file smaller.")
	}
	// Without its mark, UTF-16 shows in the zero byte of the first character.
	startsWithZero := len(text) >= 2 && slices.Contains(text[:2], 0)
	if startsWithZero || fsutil.IsUTF16(text) {
		return "", nil, fault.New("the file is UTF-16, not UTF-8").At(1, 1).Try("Save it as UTF-8.")
	}
	if body, found := fsutil.CutBOM(text); found {
		return fsutil.BOM, body, nil
	}
	return "", text, nil
}

// screen finds what the parsers accept and the format or the limits do not.
// It runs before them, since deep nesting would overflow their stack.
func (f Format) screen(text string) error {
	var depth, dots, values int
	comma := -1 // the offset of the previous token, if that was a comma
	for at, token := range f.tokens(text) {
		if f.isComment(token) {
			if f == JSON {
				return fault.New("comment").AtOffset([]byte(text), at).Try("Remove it: this file must be plain JSON.")
			}
			continue
		}
		switch token {
		case "{", "[":
			depth++
			values++
			dots = 0
		case "}", "]":
			depth--
			dots = 0
			if comma >= 0 && (f == JSON || f == JSONC) {
				return fault.New("trailing comma").AtOffset([]byte(text), comma).
					Try("Remove it: this file may not have one.")
			}
		case ",", "=":
			values++
			dots = 0
		case ".": // Each step of a dotted key is a level.
			dots++
		}
		if max(depth, dots) > MaxDepth {
			return tooDeep().AtOffset([]byte(text), at)
		}
		if values > MaxValues {
			return fault.New("more than the limit of %d values", MaxValues).AtOffset([]byte(text), at).
				Try("Make the file smaller.")
		}
		comma = -1
		if token == "," {
			comma = at
		}
	}
	return nil
}
