package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// gainsCommand reports a new !`command` or ```! block, which a harness runs when it loads a skill.
// Every Markdown file counts, since a link can make any of them a skill.
func gainsCommand(before, after []byte) bool {
	known := map[string]bool{}
	for _, command := range inlineCommands(before) {
		known[command] = true
	}
	return slices.ContainsFunc(inlineCommands(after), func(command string) bool { return !known[command] })
}

// inlineCommands lists the commands of a Markdown file. It does not ask what is code, since harnesses do not either.
func inlineCommands(file []byte) []string {
	text := " " + strings.ReplaceAll(string(file), "\r\n", "\n")
	return slices.Concat(
		commandsBetween(text, "!`", "`"),
		commandsBetween(text, "```!", "```"),
		commandsBetween(text, "~~~!", "~~~"),
	)
}

// commandsBetween keeps the character before each command, which decides whether a harness runs it.
func commandsBetween(text, opener, closer string) (commands []string) {
	from := 0
	for {
		skipped, rest, found := strings.Cut(text[from:], opener)
		if !found {
			return commands
		}
		start := from + len(skipped)
		from = start + len(opener)
		if opener == "!`" && endsCodeWord(text[:start]) {
			continue
		}
		command, _, closed := strings.Cut(rest, closer)
		lead := strings.ReplaceAll(text[start-1:start], "\n", " ")
		commands = append(commands, fmt.Sprint(lead, opener, command, closer, closed))
	}
}

// endsCodeWord spots the likes of `println!`. A $ could be a placeholder that expands to nothing.
func endsCodeWord(before string) bool {
	tick := strings.LastIndexByte(before, '`')
	endsWord := func(r rune) bool { return r == '$' || r > unicode.MaxASCII || unicode.IsSpace(r) }
	return tick >= 0 && !strings.ContainsFunc(before[tick:], endsWord)
}
