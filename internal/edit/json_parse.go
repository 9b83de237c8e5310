package edit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"playbook/internal/fault"
)

func parseJSON(format Format, mark string, body []byte) (Document, error) {
	text := string(body)
	doc := &jsonDocument{
		mark:   mark,
		source: text,
		layout: layout{format: format, newline: lineEnding(text), step: "  ", space: " ", multiline: true},
	}
	if onlyComments(format, text) {
		doc.trail = text
		_, err := parseValue("0 " + text)
		return doc, err
	}
	root, err := parseValue(text)
	if err != nil {
		return nil, err
	}
	doc.root = &item{before: text[:root.parsed.StartOffset], value: root}
	doc.trail = text[root.parsed.EndOffset:]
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

func parseValue(text string) (node, error) {
	// hujson wants a line break after a last comment.
	input := append(append(make([]byte, 0, len(text)+1), text...), '\n')
	parsed, err := hujson.Parse(input)
	if err != nil {
		return node{}, syntaxError(input[:len(text)], err)
	}
	return node{text: text[parsed.StartOffset:parsed.EndOffset], parsed: &parsed}, nil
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
	between := func(from, to int) string { return n.text[from-n.parsed.StartOffset : to-n.parsed.StartOffset] }
	n.list = &list{}
	add := func(key Key, first, value *hujson.Value) *item {
		it := &item{
			before: between(first.StartOffset-len(first.BeforeExtra), first.StartOffset),
			key:    key,
			head:   between(first.StartOffset, value.StartOffset),
			value:  node{text: between(value.StartOffset, value.EndOffset), parsed: value},
			after:  string(value.AfterExtra),
		}
		n.list.items = append(n.list.items, it)
		n.list.trailingComma = value.AfterExtra != nil
		return it
	}
	switch container := n.parsed.Value.(type) {
	case *hujson.Object:
		n.list.tail, n.list.named = string(container.AfterExtra), map[string][]*item{}
		for i := range container.Members {
			member := &container.Members[i]
			name := member.Name.Value.(hujson.Literal).String()
			n.list.named[name] = append(n.list.named[name], add(Key{name}, &member.Name, &member.Value))
		}
	case *hujson.Array:
		n.list.tail = string(container.AfterExtra)
		for i := range container.Elements {
			add(nil, &container.Elements[i], &container.Elements[i])
		}
	}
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
	var out bytes.Buffer
	if json.Compact(&out, text) == nil {
		return out.Bytes(), nil
	}
	return hujson.Minimize(text)
}

// render spells a value for this place.
func (l layout) render(value json.RawMessage) (node, error) {
	if err := JSON.screen(value); err != nil {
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
	return parseValue(breaks.Replace(out.String()))
}

// nest wraps value in one object for each step of key.
func nest(key Key, value json.RawMessage) json.RawMessage {
	for _, step := range slices.Backward(key) {
		value = slices.Concat[[]byte]([]byte("{"), hujson.String(step), []byte(":"), value, []byte("}"))
	}
	return value
}
