package edit

import (
	"bytes"
	"strings"

	"playbook/internal/fault"
)

// Input past these limits is refused before it is parsed.
const (
	MaxSize   = 64 << 20  // bytes in a file
	MaxDepth  = 200       // levels of nesting
	MaxValues = 2_000_000 // values in a JSON or TOML file; memory grows with their number
)

const bom = "\ufeff"

// Parse reads a file for editing. It does not keep or change text.
func Parse(format Format, text []byte) (Document, error) {
	mark, body, err := screenFile(format, text)
	if err != nil {
		return nil, err
	}
	if format == TOML {
		return parseTOML(mark, body)
	}
	return parseJSON(format, mark, body, text[len(mark):])
}

func screenFile(format Format, text []byte) (mark, body string, err error) {
	if mark, text, err = splitBOM(text); err != nil {
		return "", "", err
	}
	body = string(text)
	return mark, body, format.screen(body)
}

// splitBOM refuses what no editor here can read, and sets a byte order mark aside.
func splitBOM(text []byte) (mark string, body []byte, err error) {
	if len(text) > MaxSize {
		return "", nil, fault.New("larger than the limit of %d MB", MaxSize>>20).Try("Make the file smaller.")
	}
	if len(text) >= 2 && (text[0] == 0 || text[1] == 0 || string(text[:2]) == "\xff\xfe" || string(text[:2]) == "\xfe\xff") {
		return "", nil, fault.New("the file is UTF-16, not UTF-8").At(1, 1).Try("Save it as UTF-8.")
	}
	if body, found := bytes.CutPrefix(text, []byte(bom)); found {
		return bom, body, nil
	}
	return "", text, nil
}

// screen finds what the parsers accept and the format or the limits do not.
func (f Format) screen(text string) error {
	depth, dots, values, comma := 0, 0, 0, -1
	for at, token := range f.tokens(text) {
		switch {
		case f.isComment(token) && f == JSON:
			return fault.New("comment").AtOffset([]byte(text), at).Try("Remove it: this file must be plain JSON.")
		case f.isComment(token):
			continue
		case token == "{" || token == "[":
			depth, dots, values = depth+1, 0, values+1
		case token == "}" || token == "]":
			depth, dots = depth-1, 0
			if comma >= 0 && (f == JSON || f == JSONC) {
				return fault.New("trailing comma").AtOffset([]byte(text), comma).Try("Remove it: this file may not have one.")
			}
		case token == "," || token == "=":
			dots, values = 0, values+1
		case token == ".": // Each step of a dotted key is a level.
			dots++
		}
		if max(depth, dots) > MaxDepth {
			return tooDeep().AtOffset([]byte(text), at)
		}
		if values > MaxValues {
			return fault.New("more than the limit of %d values", MaxValues).AtOffset([]byte(text), at).Try("Make the file smaller.")
		}
		if comma = -1; token == "," {
			comma = at
		}
	}
	return nil
}

func tooDeep() *fault.Error {
	return fault.New("nested deeper than the limit of %d levels", MaxDepth).Try("Flatten the value.")
}

func wrongType(key Key, is, needed string) *fault.Error {
	name := "the top level"
	if len(key) > 0 {
		name = dottedKey(key)
	}
	return fault.New("%s is %s, where %s is needed", name, is, needed).Try("Make it %s, or remove it.", needed)
}

func duplicateKey(key Key) *fault.Error {
	return fault.New("duplicate key %s", dottedKey(key)).Try("Merge the two, or remove one.")
}

func nothingToDisplace(key Key) error {
	return fault.New("there is no %s to replace", dottedKey(key))
}

// lineEnding is that of the first line.
func lineEnding(text string) string {
	if at := strings.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// trimEnding removes the line ending that text ends with.
func trimEnding(text string) string {
	line, found := strings.CutSuffix(text, "\n")
	if found {
		line = strings.TrimSuffix(line, "\r")
	}
	return line
}

// trimEmptyLine removes the line ending that text starts with.
func trimEmptyLine(text string) string {
	if rest, found := strings.CutPrefix(text, "\r\n"); found {
		return rest
	}
	return strings.TrimPrefix(text, "\n")
}

// prefixes returns key[:from], key[:from+1] and so on, up to key[:to].
func prefixes(key Key, from, to int) []Key {
	var keys []Key
	for length := from; length <= to; length++ {
		keys = append(keys, append(Key{}, key[:length]...))
	}
	return keys
}

func unsafeEdit(cause error) error {
	return fault.New("the edit would damage the file: %s", fault.From(cause).Err).Try("Make this change by hand.")
}
