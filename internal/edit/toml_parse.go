package edit

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"playbook/internal/fault"
)

// This is the only file that uses go-toml's unstable parser. It locates lines and inline tables, and decodes.

// findLines divides the text into lines, once. A document that is only read has no need of them.
func (d *tomlDocument) findLines() {
	if d.root != nil {
		return
	}
	d.sections = []*section{{}}
	d.root = &keyLines{section: d.sections[0]}
	text := d.source
	if d.unended {
		text += d.layout.newline
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	current := d.sections[0]
	done := 0
	for parser.NextExpression() {
		expression := parser.Expression()
		key, keyStart, keyEnd := keyOf(expression)
		start := keyStart - len(lastLine(text[:keyStart]))
		current.lines = append(current.lines, plainLines(text[done:start])...)
		statement := &line{key: key, offset: start}
		if expression.Kind == unstable.KeyValue {
			valueStart, end := valueOf(text, expression, keyEnd)
			done = end + strings.IndexByte(text[end:], '\n') + 1
			statement.head = text[start:valueStart]
			statement.value = &node{text: text[valueStart:end]}
			statement.rest = text[end:done]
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

// keyOf returns the key of a header or pair, and where it is written.
func keyOf(expression *unstable.Node) (key Key, start, end int) {
	for steps := expression.Key(); steps.Next(); {
		step := steps.Node()
		if len(key) == 0 {
			start = int(step.Raw.Offset)
		}
		key = append(key, string(step.Data))
		end = int(step.Raw.Offset + step.Raw.Length)
	}
	return key, start, end
}

// valueOf returns where the value of a pair is written.
func valueOf(text string, pair *unstable.Node, keyEnd int) (start, end int) {
	start = len(text) - len(strings.TrimLeft(text[keyEnd:], " \t="))
	return start, int(pair.Raw.Offset + pair.Raw.Length)
}

// openInline divides an inline table into its items.
func (n *node) openInline() *list {
	if n.list != nil {
		return n.list
	}
	n.list = &list{}
	text := "v=" + n.text // The parser takes only whole statements.
	done := len("v={")
	var parser unstable.Parser
	parser.Reset([]byte(text))
	parser.NextExpression()
	for pairs := parser.Expression().Value().Children(); pairs.Next(); {
		key, keyStart, keyEnd := keyOf(pairs.Node())
		start, end := valueOf(text, pairs.Node(), keyEnd)
		it := &item{before: text[done:keyStart], key: key, head: text[keyStart:start]}
		it.value = node{text: text[start:end]}
		n.list.push(it)
		done = n.list.takeComma(TOML, text[:len(text)-1], end)
	}
	n.list.tail = text[done : len(text)-1]
	return n.list
}

// decodeTOML reads what toml.Unmarshal does, and a test holds the two to one answer. That function compares each key
// with all before it, and Codex adds a table for each project. With it, a no-op sync takes 1.2 times as long
// with 1,000 projects, and 10 times with 16,000, which is a file of 1 MB.
func decodeTOML(text []byte) (table, error) {
	var decoder tomlDecoder
	decoder.Reset(text)
	root := newScope(byHeader)
	current := root
	for decoder.NextExpression() {
		expression := decoder.Expression()
		if expression.Kind == unstable.KeyValue {
			if err := decoder.pair(current, expression, 0); err != nil {
				return nil, err
			}
			continue
		}
		key, start, _ := keyOf(expression)
		if len(key) > MaxDepth {
			return nil, tooDeep().AtOffset(text, start)
		}
		current = root.header(key, expression.Kind == unstable.ArrayTable)
		if current == nil {
			return nil, duplicateKey(key).AtOffset(text, start)
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](decoder.Error()); ok {
		// Highlight is a slice of text, so its capacity tells where it starts.
		return nil, decoder.invalid(syntax.Message, cap(text)-cap(syntax.Highlight))
	}
	return root.values, decoder.Error()
}

type tomlDecoder struct{ unstable.Parser }

func (d *tomlDecoder) invalid(cause string, offset int) error {
	// The parser names the first byte of a character such as a curly quote or a no-break space, or none.
	offset = min(max(offset, 0), len(d.Data()))
	if r, size := utf8.DecodeRune(d.Data()[offset:]); size > 1 {
		return fault.New("unexpected character %q (%U)", r, r).AtOffset(d.Data(), offset).
			Try("Outside quotes TOML takes only ASCII: type a plain quote or space, or put the name in quotes.")
	}
	return fault.New("%s", cause).AtOffset(d.Data(), offset).Try("Correct the TOML there.")
}

func (d *tomlDecoder) pair(in *scope, pair *unstable.Node, depth int) error {
	key, start, _ := keyOf(pair)
	depth += len(key)
	if depth > MaxDepth {
		return tooDeep().AtOffset(d.Data(), start)
	}
	value, err := d.value(pair.Value(), depth)
	if err != nil {
		return err
	}
	if !in.assign(key, value) {
		return duplicateKey(key).AtOffset(d.Data(), start)
	}
	return nil
}

func (d *tomlDecoder) value(value *unstable.Node, depth int) (any, error) {
	switch value.Kind {
	case unstable.String:
		return string(value.Data), nil
	case unstable.Bool:
		return value.Data[0] == 't', nil
	case unstable.InlineTable:
		inline := newScope(byHeader)
		for pairs := value.Children(); pairs.Next(); {
			if err := d.pair(inline, pairs.Node(), depth); err != nil {
				return nil, err
			}
		}
		return inline.values, nil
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
