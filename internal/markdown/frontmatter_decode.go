package markdown

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"playbook/internal/fault"
)

const (
	maxHeader    = 64 << 10
	maxYAMLDepth = 64
	maxNodes     = 100_000 // with every alias expanded
)

// firstHeaderLine is the number in the file of the header's first line, which is below the dashes.
const firstHeaderLine = 2

// DecodeFrontmatter fills into from the header, if there is one, and returns the body. Unknown keys are ignored.
// An error is a *fault.Error with the line in text; the caller names the file.
func DecodeFrontmatter(text []byte, into any) (body []byte, err error) {
	header, body, found := SplitFrontmatter(text)
	if found {
		err = decodeHeader(header, into)
	} else {
		err = checkNoHeaderMeant(body)
	}
	if err != nil {
		return nil, err
	}
	return body, nil
}

// checkNoHeaderMeant refuses a text that has no frontmatter only by a slip.
func checkNoHeaderMeant(text []byte) error {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	trimmed := bytes.TrimSpace(text)
	switch {
	case isDashes(first):
		return fault.New("the frontmatter is never closed").At(1, 0).Try("End it with a line of three dashes.")
	case bytes.HasPrefix(text, []byte("---\r")):
		return fault.New("the lines end in a bare carriage return").At(1, 0).
			Try("Save the file with LF or CRLF endings.")
	case len(trimmed) < len(text) && HasFrontmatter(trimmed):
		return fault.New("blank space comes before the frontmatter, so harnesses do not read it").At(1, 0).
			Try("Make the three dashes the very first characters of the file.")
	}
	return nil
}

func decodeHeader(header []byte, into any) error {
	top, err := readHeader(header)
	if top == nil {
		return err
	}
	if top.Kind != yaml.MappingNode {
		return fault.New("the frontmatter is not a set of keys and values").At(top.Line, 0).
			Try("Write one `key: value` on each line.")
	}
	budget := maxNodes
	if !fits(top, maxYAMLDepth, &budget) {
		const tooLarge = "the frontmatter nests deeper than %d levels, or its aliases expand past %d values"
		return fault.New(tooLarge, maxYAMLDepth, maxNodes).At(top.Line, 0).Try("Write the values out plainly.")
	}
	if err := checkCase(top, reflect.TypeOf(into)); err != nil {
		return err
	}
	if err := top.Decode(into); err != nil {
		return explain(err, header)
	}
	return nil
}

// readHeader returns nil for a header that holds nothing.
func readHeader(header []byte) (*yaml.Node, error) {
	if len(header) > maxHeader {
		return nil, fault.New("the frontmatter is larger than %d KB", maxHeader>>10).At(1, 0).
			Try("Move the long text below it.")
	}
	if top := plainPairs(header); top != nil {
		return top, nil
	}
	if err := checkSpaces(header); err != nil {
		return nil, err
	}
	top, err := parse(header)
	if err != nil {
		return nil, explain(err, header)
	}
	return top, nil
}

func parse(header []byte) (*yaml.Node, error) {
	var document yaml.Node
	// The newline stands for the opening dashes, so that YAML counts lines as the file does.
	err := yaml.Unmarshal(append([]byte("\n"), header...), &document)
	if err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return document.Content[0], nil
}

// plainPairs is parse for the usual header, whose every line is `key: some words`, and nil for any other.
// With the YAML parser for every header, a no-op sync of 500 skills takes 1.2 times as long.
func plainPairs(header []byte) *yaml.Node {
	const maxKey = 64
	var pairs []*yaml.Node
	number := firstHeaderLine
	for line := range strings.Lines(string(header)) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if len(key) > maxKey || !isPlain(key) || !isPlain(value) {
			return nil
		}
		valueColumn := 1 + utf8.RuneCountInString(key) + len(": ")
		pairs = append(pairs,
			&yaml.Node{Kind: yaml.ScalarNode, Value: key, Line: number, Column: 1},
			&yaml.Node{Kind: yaml.ScalarNode, Value: value, Line: number, Column: valueColumn})
		number++
	}
	if pairs == nil {
		return nil
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: pairs, Line: firstHeaderLine, Column: 1}
}

// isPlain reports whether text is sure to be one YAML scalar, as it stands.
func isPlain(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	if !unicode.IsLetter(first) || strings.HasSuffix(text, " ") || strings.ContainsAny(text, ":#") {
		return false
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) })
}

// checkSpaces refuses a no-break space beside a key's colon, which YAML takes for a part of the key or of a sentence.
func checkSpaces(header []byte) error {
	const noBreak = "\u00a0"
	for i, line := range strings.Split(string(header), "\n") {
		key, value, isPair := strings.Cut(line, ":")
		if !isPair || strings.ContainsAny(key, " \t#\"'") {
			continue
		}
		if strings.Contains(key, noBreak) || strings.HasPrefix(value, noBreak) {
			return fault.New("a no-break space stands beside the key %q", strings.Trim(key, noBreak)).
				At(firstHeaderLine+i, 0).Try("Type a plain space after the colon.")
		}
	}
	return nil
}

// fits reports whether a node, with its aliases expanded, stays within a depth and a budget of nodes.
func fits(node *yaml.Node, depth int, budget *int) bool {
	*budget--
	if *budget < 0 || depth < 0 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, depth-1, budget)
	}
	for _, child := range node.Content {
		if !fits(child, depth-1, budget) {
			return false
		}
	}
	return true
}

// checkCase refuses `Name:` for `name:`, which a harness would ignore without a word.
func checkCase(top *yaml.Node, into reflect.Type) error {
	for i := 0; i < len(top.Content); i += 2 {
		key := top.Content[i]
		lower := strings.ToLower(key.Value)
		if lower != key.Value && hasKey(into, lower) {
			return fault.New("the key %q must be in lower case", key.Value).At(key.Line, key.Column).
				Try("Write it as %q.", lower)
		}
	}
	return nil
}

// hasKey reports whether YAML would decode key into a field of t.
func hasKey(t reflect.Type, key string) bool {
	if t.Kind() == reflect.Pointer {
		return hasKey(t.Elem(), key)
	}
	if t.Kind() != reflect.Struct {
		return false
	}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if strings.Contains(options, "inline") {
			if hasKey(field.Type, key) {
				return true
			}
		} else if key == cmp.Or(name, strings.ToLower(field.Name)) {
			return true
		}
	}
	return false
}

// explain turns the YAML library's "yaml: line 3: problem" into a place, a problem and a hint.
func explain(err error, header []byte) error {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		problem = mismatch.Errors[0]
	}
	line, problem := cutLineNumber(problem)
	hint := "Correct the YAML between the two lines of dashes."
	lines := strings.Split(string(header), "\n")
	index := line - firstHeaderLine
	if strings.HasPrefix(problem, "mapping values are not allowed") && index >= 0 && index < len(lines) {
		key, value, _ := strings.Cut(strings.TrimSpace(lines[index]), ": ")
		if strings.Contains(value+" ", ": ") {
			return fault.New("the value of %q holds a colon, which is invalid YAML without quotes", key).At(line, 0).
				Try("Quote it: %s: %q", key, strings.TrimSpace(value))
		}
		hint = "Check the indentation, and quote any value that holds a colon."
	}
	return fault.New("invalid frontmatter: %s", problem).At(line, 0).Try("%s", hint)
}

// cutLineNumber takes "line 3: " off a message. A message without it is about line 1.
func cutLineNumber(message string) (line int, rest string) {
	place, rest, found := strings.Cut(message, ": ")
	line, err := strconv.Atoi(strings.TrimPrefix(place, "line "))
	if !found || err != nil {
		return 1, message
	}
	return line, rest
}
