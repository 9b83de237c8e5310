package edit

import (
	"errors"
	"slices"
	"strings"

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

func readTOML(mark, text string) (*tomlDocument, error) {
	doc := &tomlDocument{
		mark:     mark,
		source:   text,
		layout:   layout{format: TOML, newline: lineEnding(text), step: "  ", space: " "},
		sections: []*section{{}},
		root:     &table{},
		unended:  text != "" && !strings.HasSuffix(text, "\n"),
	}
	doc.root.section = doc.sections[0]
	if doc.unended {
		text += doc.layout.newline
	}
	if err := doc.readLines(text); err != nil {
		return nil, err
	}
	var err error
	doc.meaning, err = decodeTOML(doc.source)
	return doc, err
}

// readLines leaves syntax errors to the decoder, which places them.
func (d *tomlDocument) readLines(text string) error {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	current, done := d.sections[0], 0
	for parser.NextExpression() {
		expression := parser.Expression()
		key, keyStart, keyEnd := keyOf(expression)
		if len(key) > MaxDepth {
			return tooDeep().AtOffset(parser.Data(), keyStart)
		}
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
	return nil
}

func keyOf(expression *unstable.Node) (key Key, start, end int) {
	for steps := expression.Key(); steps.Next(); {
		step := steps.Node()
		if key == nil {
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
		key, keyStart, keyEnd := keyOf(pairs.Node())
		start, end := valueOf(text, pairs.Node(), keyEnd)
		before, _ := gapUpTo(keyStart)
		n.list.items = append(n.list.items, &item{before: before, key: key, head: text[keyStart:start], value: node{text: text[start:end]}})
		done = end
	}
	n.list.tail, n.list.trailingComma = gapUpTo(len(text) - 1)
	return n.list
}

func decodeTOML(text string) (map[string]any, error) {
	meaning := map[string]any{}
	err := toml.Unmarshal([]byte(text), &meaning)
	if err == nil {
		return meaning, nil
	}
	failure := fault.New("%s", strings.TrimPrefix(err.Error(), "toml: ")).Try("Correct the TOML there.")
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, column := placed.Position()
		lines := slices.Collect(strings.Lines(text))
		return nil, failure.AtOffset([]byte(text), len(strings.Join(lines[:min(row-1, len(lines))], ""))+column-1)
	}
	return nil, failure
}
