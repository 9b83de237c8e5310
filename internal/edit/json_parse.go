package edit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"playbook/internal/fault"
)

func parseJSON(format Format, mark, text string, raw []byte) (Document, error) {
	doc := &jsonDocument{
		mark:   mark,
		source: text,
		layout: layout{format: format, newline: lineEnding(text), step: "  ", space: " ", multiline: true},
	}
	if onlyComments(format, text) {
		doc.trail = text
		_, err := parseValue("0 "+text, nil)
		return doc, err
	}
	root, err := parseValue(text, raw)
	if err != nil {
		return nil, err
	}
	doc.root = &item{before: text[:root.offset], value: root}
	doc.trail = text[root.offset+len(root.text):]
	if root.text[0] != '{' {
		return nil, doc.place(wrongType(nil, root.kind(), "an object"), &root)
	}
	if members := doc.root.value.open().items; len(members) > 0 {
		if first := doc.layout.after(members[0].before); first.multiline {
			doc.layout.step = first.indent
		}
		if strings.HasSuffix(members[0].head, ":") {
			doc.layout.space = ""
		}
	}
	return doc, nil
}

func onlyComments(format Format, text string) bool {
	for _, token := range format.tokens(text) {
		if !format.isComment(token) {
			return false
		}
	}
	return true
}

// parseValue checks the syntax, and keeps no tree: open reads as much as a key needs. raw is text, where the caller has its bytes.
func parseValue(text string, raw []byte) (node, error) {
	if json.Valid(raw) {
		value := strings.TrimLeft(text, whitespace)
		return node{text: strings.TrimRight(value, whitespace), offset: len(text) - len(value)}, nil
	}
	// hujson wants a line break after a last comment.
	input := append(append(make([]byte, 0, len(text)+1), text...), '\n')
	parsed, err := hujson.Parse(input)
	if err != nil {
		return node{}, syntaxError(input[:len(text)], err)
	}
	return node{text: text[parsed.StartOffset:parsed.EndOffset], offset: parsed.StartOffset}, nil
}

// syntaxError rewords an error of hujson, which counts columns in bytes and quotes values that may be secret.
func syntaxError(text []byte, err error) error {
	var line, column, offset int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	for before := range bytes.Lines(text) {
		if line--; line <= 0 {
			break
		}
		offset += len(before)
	}
	cause := errors.Unwrap(err).Error()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = "truncated: the file ends in the middle of a value"
	case strings.HasPrefix(cause, `invalid literal: "`):
		cause = "a string with a bad escape, a line break or no closing quote"
	case strings.HasPrefix(cause, "invalid literal"):
		cause = "not a JSON value; text needs double quotes"
	}
	return fault.New("%s", cause).AtOffset(text, offset+column-1).Try("Correct the JSON there.")
}

// open divides a JSON object or array into its items.
func (n *node) open() *list {
	if n.list != nil {
		return n.list
	}
	n.list = &list{}
	if n.text[0] == '{' {
		n.list.named = map[string][]*item{}
	}
	// An item runs from start to end, with its value from valueStart. from is past the last comma.
	from, start, valueStart, end, depth := 1, 0, 0, 0, 0
	var key Key
	add := func(after string) {
		it := &item{n.text[from:start], key, n.text[start:valueStart], node{text: n.text[valueStart:end], offset: n.offset + valueStart}, after}
		n.list.items = append(n.list.items, it)
		if key != nil {
			n.list.named[key[0]] = append(n.list.named[key[0]], it)
		}
		start, valueStart, key = 0, 0, nil
	}
	for at, token := range LooseJSON.tokens(n.text[:len(n.text)-1]) {
		switch {
		case at == 0 || LooseJSON.isComment(token) || token == ":":
			continue
		case depth > 0 || valueStart > 0 && token != ",":
		case token == ",":
			add(n.text[end:at])
			from = at + 1
		case n.list.named != nil && key == nil:
			start, key = at, Key{hujson.Literal(token).String()}
		default:
			start, valueStart = cmp.Or(start, at), at
		}
		switch end = at + len(token); token {
		case "{", "[":
			depth++
		case "}", "]":
			depth--
		}
	}
	if n.list.trailingComma = from > 1 && start == 0; start > 0 {
		add("")
		from = end
	}
	n.list.tail = n.text[from : len(n.text)-1]
	return n.list
}

func (n *node) kind() string {
	switch n.text[0] {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case 'n', 't', 'f':
		return n.text
	}
	return "a number"
}

// meaning is the value as compact, plain JSON.
func (n *node) meaning() (json.RawMessage, error) {
	text := []byte(n.String())
	if bracket := text[0]; bracket != '{' && bracket != '[' {
		return text, nil
	}
	var out bytes.Buffer
	if json.Compact(&out, text) == nil {
		return out.Bytes(), nil
	}
	return hujson.Minimize(text)
}

// render spells a value for this place.
func (l layout) render(value json.RawMessage) (node, error) {
	if err := JSON.screen(string(value)); err != nil {
		return node{}, err
	}
	prefix, step := "", ""
	breaks := strings.NewReplacer(",\n", ","+l.space, "\n", "")
	if l.multiline {
		prefix, step, breaks = l.indent, l.step, strings.NewReplacer("\n", l.newline)
	}
	var out bytes.Buffer
	var err error
	if l.multiline || l.space != "" {
		err = json.Indent(&out, bytes.TrimSpace(value), prefix, step)
	} else {
		err = json.Compact(&out, value)
	}
	if err != nil {
		return node{}, fault.New("the value to write is not JSON: %w", err)
	}
	return node{text: breaks.Replace(out.String())}, nil
}

// nest wraps value in one object for each step of key.
func nest(key Key, value json.RawMessage) json.RawMessage {
	for _, step := range slices.Backward(key) {
		value = slices.Concat[[]byte]([]byte("{"), hujson.String(step), []byte(":"), value, []byte("}"))
	}
	return value
}
