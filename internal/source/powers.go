package source

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"playbook/internal/markdown"
)

// powers is the fields of a Markdown file's frontmatter that are not plainly descriptive.
// Harnesses parse more loosely than YAML does, so whatever could be read in two ways stays in.
func powers(text []byte) []string {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if !markdown.MayHaveFrontmatter(text) {
		return nil
	}
	header, _, found := markdown.SplitFrontmatter(text)
	if !found {
		return []string{string(text)}
	}
	var top yaml.Node
	_, err := markdown.DecodeFrontmatter(text, &top)
	// Some harnesses end the header at any three dashes, and parsers disagree on these line breaks.
	ambiguous := containsAny(string(header), "---", "\n...", "\r", "\u0085", "\u2028", "\u2029")
	if err != nil || top.Style&yaml.FlowStyle != 0 || ambiguous {
		return []string{string(header)}
	}
	// Keys and values alternate. Each field is cut off the end of the lines, from the last to the first.
	lines := strings.Split(string(header), "\n")
	const firstLine = 2
	var kept []string
	for i := len(top.Content) - 2; i >= 0; i -= 2 {
		key := top.Content[i]
		field := lines[key.Line-firstLine:]
		lines = lines[:key.Line-firstLine]
		isText := isPlain(key) && isPlain(top.Content[i+1])
		if !describes(key.Value) || !isText || !isOneField(key.Value, field) {
			kept = append(kept, strings.TrimRight(strings.Join(field, "\n"), "\n"))
		}
	}
	return append(kept, slices.DeleteFunc(lines, isBlankOrComment)...)
}

func declaredName(text []byte) string {
	var header struct{ Name string }
	_, _, _ = markdown.DecodeFrontmatterLoosely(text, &header) // A broken header declares nothing.
	return header.Name
}

func describes(key string) bool {
	switch key {
	case "name", "description", "when_to_use", "argument-hint", "title", "summary",
		"license", "version", "author", "tags", "color", "compatibility":
		return true
	}
	return false
}

// isPlain is true of text or a list of text, with no anchor, alias or tag through which another key could use it.
func isPlain(node *yaml.Node) bool {
	if node.Kind != yaml.ScalarNode && node.Kind != yaml.SequenceNode {
		return false
	}
	if node.Anchor != "" || node.Style&yaml.TaggedStyle != 0 {
		return false
	}
	return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !isPlain(child) })
}

// isOneField reports whether a parser that goes line by line would also see only this key.
func isOneField(key string, lines []string) bool {
	startsField := func(line string) bool {
		return !isBlankOrComment(line) && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "- ")
	}
	return len(lines) > 0 && strings.HasPrefix(lines[0], key+":") && !slices.ContainsFunc(lines[1:], startsField)
}

func isBlankOrComment(line string) bool { return strings.TrimSpace(line) == "" || line[0] == '#' }
