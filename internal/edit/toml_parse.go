package edit

import (
	"errors"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"playbook/internal/fault"
)

// This is the only file that uses go-toml's unstable parser.

func parseTOML(mark, text string) (Document, error) {
	doc, err := readTOML(mark, text)
	if err != nil {
		return nil, err
	}
	return doc, nil
}

type decodedTOML struct {
	text    string
	meaning *scope
}

// lastDecoded saves decoding a text twice: an adapter reads a file, and then the planner does.
var lastDecoded atomic.Pointer[decodedTOML]

func readTOML(mark, text string) (*tomlDocument, error) {
	decoded := lastDecoded.Load()
	if decoded == nil || decoded.text != text {
		meaning, err := decodeTOML([]byte(text))
		if err != nil {
			return nil, err
		}
		decoded = &decodedTOML{text, meaning}
		lastDecoded.Store(decoded)
	}
	return &tomlDocument{
		meaning: decoded.meaning,
		mark:    mark,
		source:  decoded.text,
		layout:  layout{format: TOML, newline: lineEnding(text), step: "  ", space: " "},
		unended: text != "" && !strings.HasSuffix(text, "\n"),
	}, nil
}

// divide finds the lines, once. A document that is only read has no need of them.
func (d *tomlDocument) divide() {
	if d.root != nil {
		return
	}
	d.sections = []*section{{}}
	d.root = &table{section: d.sections[0]}
	text := d.source
	if d.unended {
		text += d.layout.newline
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	current, done := d.sections[0], 0
	for parser.NextExpression() {
		expression := parser.Expression()
		key, keyStart, keyEnd := keyOf(expression, nil)
		start := keyStart - len(lastLine(text[:keyStart]))
		current.lines = append(current.lines, plainLines(text[done:start])...)
		statement := &line{key: key, offset: start}
		if expression.Kind == unstable.KeyValue {
			valueStart, end := valueOf(text, expression, keyEnd)
			done = end + strings.IndexByte(text[end:], '\n') + 1
			statement.head, statement.value, statement.rest = text[start:valueStart], &node{text: text[valueStart:end]}, text[end:done]
		} else {
			done = keyEnd + strings.IndexByte(text[keyEnd:], '\n') + 1
			statement.head = text[start:done]
			current = &section{key: key, repeated: expression.Kind == unstable.ArrayTable}
			d.sections = append(d.sections, current)
		}
		current.lines = append(current.lines, statement)
		d.index(statement, current)
	}
	current.lines = append(current.lines, plainLines(text[done:])...)
}

// keyOf appends the steps to key, which is empty.
func keyOf(expression *unstable.Node, key Key) (_ Key, start, end int) {
	for steps := expression.Key(); steps.Next(); {
		step := steps.Node()
		if len(key) == 0 {
			start = int(step.Raw.Offset)
		}
		key, end = append(key, string(step.Data)), int(step.Raw.Offset+step.Raw.Length)
	}
	return key, start, end
}

func valueOf(text string, pair *unstable.Node, keyEnd int) (start, end int) {
	return len(text) - len(strings.TrimLeft(text[keyEnd:], " \t=")), int(pair.Raw.Offset + pair.Raw.Length)
}

// openInline divides an inline table into its items.
func (n *node) openInline() *list {
	if n.list != nil {
		return n.list
	}
	n.list = &list{}
	text, done := "v="+n.text, len("v={")
	// gapUpTo gives the part of a gap before its comma to the previous item.
	gapUpTo := func(end int) (gap string, comma bool) {
		gap = text[done:end]
		for at, token := range TOML.tokens(gap) {
			if token == "," {
				n.list.items[len(n.list.items)-1].after = gap[:at]
				return gap[at+1:], true
			}
		}
		return gap, false
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	parser.NextExpression()
	for pairs := parser.Expression().Value().Children(); pairs.Next(); {
		key, keyStart, keyEnd := keyOf(pairs.Node(), nil)
		start, end := valueOf(text, pairs.Node(), keyEnd)
		before, _ := gapUpTo(keyStart)
		n.list.items = append(n.list.items, &item{before: before, key: key, head: text[keyStart:start], value: node{text: text[start:end]}})
		done = end
	}
	n.list.tail, n.list.trailingComma = gapUpTo(len(text) - 1)
	return n.list
}

// decodeTOML reads what toml.Unmarshal does, in linear time.
func decodeTOML(text []byte) (*scope, error) {
	var decoder tomlDecoder
	decoder.Reset(text)
	root := &scope{definedBy: byHeader}
	for current := root; decoder.NextExpression(); {
		expression := decoder.Expression()
		if expression.Kind == unstable.KeyValue {
			if err := decoder.pair(current, expression, 0); err != nil {
				return nil, err
			}
			continue
		}
		key, start, _ := keyOf(expression, make(Key, 0, usualSteps))
		if len(key) > MaxDepth {
			return nil, tooDeep().AtOffset(decoder.Data(), start)
		}
		if current = root.header(key, expression.Kind == unstable.ArrayTable); current == nil {
			return nil, duplicateKey(key).AtOffset(decoder.Data(), start)
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](decoder.Error()); ok {
		return nil, decoder.invalid(syntax.Message, cap(decoder.Data())-cap(syntax.Highlight))
	}
	return root, decoder.Error()
}

// usualSteps is room for a key on the stack.
const usualSteps = 4

type tomlDecoder struct{ unstable.Parser }

func (d *tomlDecoder) invalid(cause string, offset int) error {
	// The parser names the first byte of a character such as a curly quote or a no-break space, or none.
	if r, size := utf8.DecodeRune(d.Data()[min(max(offset, 0), len(d.Data())):]); size > 1 {
		return fault.New("unexpected character %q (%U)", r, r).AtOffset(d.Data(), offset).
			Try("Outside quotes TOML takes only ASCII: type a plain quote or space, or put the name in quotes.")
	}
	return fault.New("%s", cause).AtOffset(d.Data(), offset).Try("Correct the TOML there.")
}

func (d *tomlDecoder) pair(in *scope, pair *unstable.Node, depth int) error {
	key, start, _ := keyOf(pair, make(Key, 0, usualSteps))
	if depth += len(key); depth > MaxDepth {
		return tooDeep().AtOffset(d.Data(), start)
	}
	value, err := d.value(pair.Value(), depth)
	if err == nil && !in.assign(key, value) {
		return duplicateKey(key).AtOffset(d.Data(), start)
	}
	return err
}

func (d *tomlDecoder) value(value *unstable.Node, depth int) (any, error) {
	switch value.Kind {
	case unstable.String:
		return string(value.Data), nil
	case unstable.Bool:
		return value.Data[0] == 't', nil
	case unstable.InlineTable:
		inline := &scope{definedBy: byBraces}
		for pairs := value.Children(); pairs.Next(); {
			if err := d.pair(inline, pairs.Node(), depth); err != nil {
				return nil, err
			}
		}
		return inline, nil
	case unstable.Array:
		array := []any{}
		for elements := value.Children(); elements.Next(); {
			element, err := d.value(elements.Node(), depth)
			if err != nil {
				return nil, err
			}
			array = append(array, element)
		}
		return array, nil
	}
	var numberOrDate struct{ V any }
	if err := toml.Unmarshal(append([]byte("V="), value.Data...), &numberOrDate); err != nil {
		return nil, d.invalid("a number or date that is malformed or out of range", int(value.Raw.Offset))
	}
	return numberOrDate.V, nil
}
