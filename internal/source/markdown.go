package source

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"playbook/internal/frontmatter"
)

// powers is the lines of a Markdown file's frontmatter that are not plainly descriptive.
// Harnesses parse more loosely than YAML does, so whatever could be read in two ways stays in.
func powers(text []byte) []string {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if !bytes.HasPrefix(bytes.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }), []byte("---")) {
		return nil
	}
	header, _, found := frontmatter.Split(text)
	if !found {
		return []string{string(text)}
	}
	var top yaml.Node
	_, err := frontmatter.Decode(text, &top)
	// Some harnesses end the header at any three dashes, and parsers disagree on these line breaks.
	if err != nil || top.Style&yaml.FlowStyle != 0 || containsAny(string(header), "---", "\n...", "\r", "\u0085", "\u2028", "\u2029") {
		return []string{string(header)}
	}
	lines := strings.Split(string(header), "\n")
	for i := 0; i < len(top.Content); i += 2 {
		const firstLine = 2
		key, end := top.Content[i], len(lines)
		if i+2 < len(top.Content) {
			end = top.Content[i+2].Line - firstLine
		}
		if own := lines[key.Line-firstLine : end]; describes(key.Value) && plain(key) && plain(top.Content[i+1]) && isOneField(key.Value, own) {
			clear(own)
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return isBlank(line) })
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
func inlineCommands(text []byte) (commands []string) {
	for _, marks := range [][2]string{{"!`", "`"}, {"```!", "```"}, {"~~~!", "~~~"}} {
		pieces := strings.Split(strings.ReplaceAll("\n"+string(text), "\r\n", "\n"), marks[0])
		for i := 1; i < len(pieces); i++ {
			before := pieces[i-1]
			command, _, closed := strings.Cut(pieces[i], marks[1])
			if !closed && i+1 < len(pieces) {
				// It runs on into the next one, so only the whole text tells whether it changed.
				return []string{string(text)}
			}
			lead := strings.ReplaceAll(before[max(0, len(before)-1):], "\n", " ")
			commands = append(commands, lead+marks[0]+command+strings.Repeat(marks[1], min(1, strings.Count(pieces[i], marks[1]))))
		}
	}
	return commands
}
