package markdown

import (
	"bytes"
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

// SplitFrontmatter cuts text at its two lines of dashes. Without both, the body is all of it. A byte order mark is dropped.
func SplitFrontmatter(text []byte) (header, body []byte, found bool) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if !isFence(first) {
		return nil, text, false
	}
	end := 0
	for line := range bytes.Lines(rest) {
		if isFence(line) {
			return rest[:end], rest[end+len(line):], true
		}
		end += len(line)
	}
	return nil, text, false
}

// HasFrontmatter reports whether text opens with frontmatter, as opposed to prose below a horizontal rule.
func HasFrontmatter(text []byte) bool {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if !isFence(first) {
		return false
	}
	for line := range bytes.Lines(rest) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			key, _, isPair := bytes.Cut(line, []byte(":"))
			return isPair && len(bytes.Trim(bytes.TrimSpace(key), "abcdefghijklmnopqrstuvwxyz0123456789_-")) == 0
		}
	}
	return false
}

func isFence(line []byte) bool {
	return string(bytes.TrimRight(line, " \t\r\n")) == "---"
}

// DecodeFrontmatter fills into from the header, if there is one, and returns the body. Unknown keys are ignored.
// An error is a *fault.Error with the line in text; the caller names the file.
func DecodeFrontmatter(text []byte, into any) (body []byte, err error) {
	header, body, found := SplitFrontmatter(text)
	if !found {
		if first, _, _ := bytes.Cut(body, []byte("\n")); isFence(first) {
			return nil, fault.New("the frontmatter is never closed").At(1, 0).Try("End it with a line of three dashes.")
		}
		if bytes.HasPrefix(body, []byte("---\r")) {
			return nil, fault.New("the lines end in a bare carriage return").At(1, 0).Try("Save the file with LF or CRLF endings.")
		}
		if trimmed := bytes.TrimSpace(body); len(trimmed) < len(body) && HasFrontmatter(trimmed) {
			return nil, fault.New("blank space comes before the frontmatter, so harnesses do not read it").At(1, 0).
				Try("Make the three dashes the very first characters of the file.")
		}
		return body, nil
	}
	if len(header) > maxHeader {
		return nil, fault.New("the frontmatter is larger than %d KB", maxHeader>>10).At(1, 0).Try("Move the long text below it.")
	}
	top := plainPairs(header)
	if top == nil {
		if err := checkSpaces(header); err != nil {
			return nil, err
		}
		if top, err = parse(header); err != nil {
			return nil, explain(err, header)
		} else if top == nil {
			return body, nil
		}
	}
	if top.Kind != yaml.MappingNode {
		return nil, fault.New("the frontmatter is not a set of keys and values").At(top.Line, 0).Try("Write one `key: value` on each line.")
	}
	if budget := maxNodes; !fits(top, maxYAMLDepth, &budget) {
		return nil, fault.New("the frontmatter nests deeper than %d levels, or its aliases expand past %d values", maxYAMLDepth, maxNodes).
			At(top.Line, 0).Try("Write the values out plainly.")
	}
	if err := checkCase(top, reflect.TypeOf(into)); err != nil {
		return nil, err
	}
	if err := top.Decode(into); err != nil {
		return nil, explain(err, header)
	}
	return body, nil
}

func parse(header []byte) (*yaml.Node, error) {
	var document yaml.Node
	// The newline stands for the opening dashes, so that YAML counts lines as the file does.
	if err := yaml.Unmarshal(append([]byte("\n"), header...), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return document.Content[0], nil
}

// plainPairs is parse for the usual header, whose every line is `key: some words`, and nil for any other.
// Setting up the YAML parser would otherwise be the largest cost of each skill.
func plainPairs(header []byte) *yaml.Node {
	const maxKey = 64
	top, number := &yaml.Node{Kind: yaml.MappingNode, Line: 2, Column: 1}, 1
	for line := range strings.Lines(string(header)) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if number++; len(key) > maxKey || !isPlain(key) || !isPlain(value) {
			return nil
		}
		top.Content = append(top.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key, Line: number, Column: 1},
			&yaml.Node{Kind: yaml.ScalarNode, Value: value, Line: number, Column: utf8.RuneCountInString(key) + 3})
	}
	if top.Content == nil {
		return nil
	}
	return top
}

func isPlain(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && !strings.HasSuffix(text, " ") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r == ':' || r == '#' || r == utf8.RuneError || !unicode.IsPrint(r) })
}

// checkSpaces refuses a no-break space beside a key's colon, which YAML takes for a part of the key or of a sentence.
func checkSpaces(header []byte) error {
	const noBreak = "\u00a0"
	number := 1
	for line := range strings.Lines(string(header)) {
		key, value, isPair := strings.Cut(line, ":")
		if number++; isPair && !strings.ContainsAny(key, " \t#\"'") && (strings.Contains(key, noBreak) || strings.HasPrefix(value, noBreak)) {
			return fault.New("a no-break space stands beside the key %q", strings.Trim(key, noBreak)).At(number, 0).Try("Type a plain space after the colon.")
		}
	}
	return nil
}

func fits(node *yaml.Node, depth int, budget *int) bool {
	if *budget--; *budget < 0 || depth < 0 {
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
		if lower := strings.ToLower(key.Value); lower != key.Value && hasKey(into, lower) {
			return fault.New("the key %q must be in lower case", key.Value).At(key.Line, key.Column).Try("Write it as %q.", lower)
		}
	}
	return nil
}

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
		} else if name == key || name == "" && strings.ToLower(field.Name) == key {
			return true
		}
	}
	return false
}

// explain turns the YAML library's "yaml: line 3: problem" into a place, a problem and a hint.
func explain(err error, header []byte) error {
	problem, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	hint := "Correct the YAML between the two lines of dashes."
	mismatch, wrongType := errors.AsType[*yaml.TypeError](err)
	if wrongType {
		problem = mismatch.Errors[0]
	}
	if place, rest, ok := strings.Cut(problem, ": "); ok {
		if number, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			problem, line = rest, number
		}
	}
	if lines := strings.Split(string(header), "\n"); strings.HasPrefix(problem, "mapping values are not allowed") && line >= 2 && line-2 < len(lines) {
		if key, value, _ := strings.Cut(strings.TrimSpace(lines[line-2]), ": "); strings.Contains(value+" ", ": ") {
			return fault.New("the value of %q holds a colon, which is invalid YAML without quotes", key).At(line, 0).
				Try("Quote it: %s: %q", key, strings.TrimSpace(value))
		}
		hint = "Check the indentation, and quote any value that holds a colon."
	}
	return fault.New("invalid frontmatter: %s", problem).At(line, 0).Try("%s", hint)
}
