package edit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"

	"playbook/internal/fault"
)

// hujson checks JSON that has comments and words the syntax errors, but values are located here. hujson can only
// build the tree of a whole file, while a key leads through a small part of it. With that tree, a no-op sync takes
// 2.2 times as long with a ~/.claude.json of 5 MB, and 3.4 times with one of 50 MB. A test holds the two to one answer.

// parseJSON takes the file both as text and as raw bytes, which saves a copy of it.
func parseJSON(format Format, bom, text string, raw []byte) (Document, error) {
	doc := &jsonDocument{
		bom:    bom,
		source: text,
		layout: layout{format: format, newline: lineEnding(text), step: "  ", space: " ", multiline: true},
	}
	if format.skipGap(text, 0) == len(text) {
		doc.trail = text
		// There is no value, so the comments are checked beside a stand-in.
		_, err := parseValue("0 "+text, nil)
		return doc, err
	}
	root, err := parseValue(text, raw)
	if err != nil {
		return nil, err
	}
	doc.root = &item{before: text[:root.offset], value: root}
	doc.trail = text[root.offset+len(root.text):]
	if !root.isObject() {
		return nil, doc.place(wrongType(nil, root.kind(), "an object"), &root)
	}
	// The first member shows the file's style.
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

// parseValue checks the syntax, and keeps no tree: open reads as much as a key needs. raw is text's bytes, or nil.
func parseValue(text string, raw []byte) (node, error) {
	if json.Valid(raw) {
		value := strings.TrimLeft(text, whitespace)
		return node{text: strings.TrimRight(value, whitespace), offset: len(text) - len(value)}, nil
	}
	// hujson wants a line break after a last comment.
	input := []byte(text + "\n")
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
		line--
		if line <= 0 {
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

// open divides a JSON object or array into its items. Its syntax has been checked.
func (n *node) open() *list {
	if n.list != nil {
		return n.list
	}
	n.list = &list{}
	if n.isObject() {
		n.list.named = map[string][]*item{}
	}
	text := n.text[:len(n.text)-1] // without the closing bracket
	done := len("{")
	for LooseJSON.skipGap(text, done) < len(text) {
		it, end := n.readItem(text, done)
		n.list.push(it)
		done = n.list.takeComma(LooseJSON, text, end)
	}
	n.list.tail = text[done:]
	return n.list
}

// readItem reads the item whose gap starts at from, and returns where its value ends.
func (n *node) readItem(text string, from int) (it *item, end int) {
	start := LooseJSON.skipGap(text, from)
	it = &item{before: text[from:start]}
	valueStart := start
	if n.isObject() {
		keyEnd := start + LooseJSON.stringLength(text[start:])
		colon := LooseJSON.skipGap(text, keyEnd)
		valueStart = LooseJSON.skipGap(text, colon+1)
		it.key = Key{hujson.Literal(text[start:keyEnd]).String()}
		it.head = text[start:valueStart]
	}
	end = valueStart + valueLength(text[valueStart:])
	it.value = node{text: text[valueStart:end], offset: n.offset + valueStart}
	return it, end
}

// valueLength measures the JSON value that text starts with.
func valueLength(text string) int {
	if !strings.ContainsAny(text[:1], `{["`) {
		if end := strings.IndexAny(text, whitespace+",/"); end >= 0 {
			return end
		}
		return len(text)
	}
	depth := 0
	for at, token := range LooseJSON.tokens(text) {
		switch token {
		case "{", "[":
			depth++
		case "}", "]":
			depth--
		}
		if depth == 0 {
			return at + len(token)
		}
	}
	return len(text)
}

func (n *node) isObject() bool    { return n.text[0] == '{' }
func (n *node) isArray() bool     { return n.text[0] == '[' }
func (n *node) isContainer() bool { return n.isObject() || n.isArray() }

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
	if !n.isContainer() {
		return text, nil
	}
	var out bytes.Buffer
	if json.Compact(&out, text) == nil {
		return out.Bytes(), nil
	}
	return hujson.Minimize(text)
}
