package content

import (
	"path/filepath"
	"strings"

	"playbook/internal/lazy"
	"playbook/internal/markdown"
)

// mention matches an @path that leaves its folder or looks like a file, with the character before it.
// It takes @~/notes, @../a and @a.md, and not @team or me@example.com.
var mention = lazy.Pattern(beforeMention + "@(" + mentionStart + "[^\\s`*)\\]]*)")

const (
	beforeMention = `(^|[\s*_()\[\]>]|\\[[:punct:]])`
	mentionStart  = "(?:~/|/|[^\\s`]*\\.\\./|[\\pL\\d_./-]*\\.\\pL)"
)

// write adds a line. In a shared layer, it makes each @path plain text, since a harness would take that for an import
// of one of the user's files.
func (j *joiner) write(line sourceLine) {
	kind := j.blocks.Next(line.text)
	if !j.blocks.Continues() {
		j.spans = markdown.Spans{}
	}
	// Harnesses differ on HTML and indented lines, so those are safe only if the author meant them as code.
	isSurelyCode := kind == markdown.Fenced || line.inCode && kind != markdown.Prose
	if line.private || isSurelyCode || !strings.ContainsAny(line.text, "@`") {
		j.out.WriteString(line.text + "\n")
		return
	}
	for i, segment := range j.spans.Next(line.text) {
		if segment.Code || !strings.Contains(segment.Text, "@") {
			j.out.WriteString(segment.Text)
		} else {
			j.out.WriteString(j.quoteMentions(line, segment, i > 0))
		}
	}
	j.out.WriteString("\n")
}

// quoteMentions puts each @path in a code span, or behind a backslash where other backticks would spoil a span.
// It warns of one that names a file of the repo, which the author will have meant as an import.
func (j *joiner) quoteMentions(line sourceLine, segment markdown.Segment, afterSpan bool) string {
	return mention().ReplaceAllStringFunc(segment.Text, func(match string) string {
		parts := mention().FindStringSubmatch(match)
		before := parts[1]
		path := parts[2]
		name := strings.TrimRight(path, ".,;:!?")
		if filepath.IsLocal(name) && j.exists(filepath.Join(filepath.Dir(line.path), name)) {
			const notInlined = "%s:%d: @%s is not inlined, since it shares its line with other text"
			j.warn(notInlined, line.path, line.number, name)
		}
		touchesSpan := afterSpan && before == "" || strings.Contains(line.text, "@"+name+"`")
		if segment.Unsure || touchesSpan {
			return before + `\@` + path
		}
		return before + "`@" + name + "`" + path[len(name):]
	})
}
