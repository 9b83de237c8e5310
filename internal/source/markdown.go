package source

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"playbook/internal/markdown"
)

// powers is the fields of a Markdown file's frontmatter that are not plainly descriptive.
// Harnesses parse more loosely than YAML does, so whatever could be read in two ways stays in.
func powers(text []byte) []string {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if !bytes.HasPrefix(bytes.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }), []byte("---")) {
		return nil
	}
	header, _, found := markdown.SplitFrontmatter(text)
	if !found {
		return []string{string(text)}
	}
	var top yaml.Node
	_, err := markdown.DecodeFrontmatter(text, &top)
	// Some harnesses end the header at any three dashes, and parsers disagree on these line breaks.
	if err != nil || top.Style&yaml.FlowStyle != 0 || containsAny(string(header), "---", "\n...", "\r", "\u0085", "\u2028", "\u2029") {
		return []string{string(header)}
	}
	lines := strings.Split(string(header), "\n")
	const firstLine = 2
	var kept []string
	for i := len(top.Content) - 2; i >= 0; i -= 2 {
		key, value := top.Content[i], top.Content[i+1]
		field := lines[key.Line-firstLine:]
		lines = lines[:key.Line-firstLine]
		if !describes(key.Value) || !plain(key) || !plain(value) || !isOneField(key.Value, field) {
			kept = append(kept, strings.TrimRight(strings.Join(field, "\n"), "\n"))
		}
	}
	return append(kept, slices.DeleteFunc(lines, isBlank)...)
}

func declaredName(text []byte) string {
	var header struct{ Name string }
	_, _, _ = markdown.DecodeFrontmatterLoosely(text, &header) // A broken header declares nothing.
	return header.Name
}

func describes(key string) bool {
	switch key {
	case "name", "description", "when_to_use", "argument-hint", "title", "summary", "license", "version", "author", "tags", "color", "compatibility":
		return true
	}
	return false
}

// plain is text or a list of text, with no anchor, alias or tag through which another key could depend on it.
func plain(node *yaml.Node) bool {
	return (node.Kind == yaml.ScalarNode || node.Kind == yaml.SequenceNode) && node.Anchor == "" && node.Style&yaml.TaggedStyle == 0 &&
		!slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !plain(child) })
}

// isOneField reports whether a parser that goes line by line would also see only this key.
func isOneField(key string, lines []string) bool {
	return len(lines) > 0 && strings.HasPrefix(lines[0], key+":") && !slices.ContainsFunc(lines[1:], func(line string) bool {
		return !isBlank(line) && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "- ")
	})
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" || line[0] == '#' }

// gainsCommand reports a new !`command` or ```! block, which a harness runs when it loads a skill.
// Every Markdown file counts, since a link can make any of them a skill.
func gainsCommand(before, after []byte) bool {
	known := map[string]bool{}
	for _, command := range inlineCommands(before) {
		known[command] = true
	}
	return slices.ContainsFunc(inlineCommands(after), func(command string) bool { return !known[command] })
}

// inlineCommands keeps the character before each, which decides whether a harness runs it.
func inlineCommands(markdown []byte) (commands []string) {
	text := " " + strings.ReplaceAll(string(markdown), "\r\n", "\n")
	for _, marks := range [][2]string{{"!`", "`"}, {"```!", "```"}, {"~~~!", "~~~"}} {
		opener, closer := marks[0], marks[1]
		start := -len(opener)
		for piece := range strings.SplitSeq(text, opener) {
			if start += len(piece) + len(opener); start == len(text) {
				break
			}
			if opener == "!`" && endsCodeWord(text[:start]) {
				continue
			}
			command, _, closed := strings.Cut(text[start+len(opener):], closer)
			lead := strings.ReplaceAll(text[start-1:start], "\n", " ")
			commands = append(commands, fmt.Sprint(lead, opener, command, closer, closed))
		}
	}
	return commands
}

// endsCodeWord spots the likes of `println!`. A $ could be a placeholder that expands to nothing.
func endsCodeWord(before string) bool {
	tick := strings.LastIndexByte(before, '`')
	return tick >= 0 && !strings.ContainsFunc(before[tick:], func(r rune) bool { return r == '$' || r > unicode.MaxASCII || unicode.IsSpace(r) })
}
