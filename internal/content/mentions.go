package content

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"playbook/internal/markdown"
)

// mention matches an @path that leaves its folder or looks like a file, with what stands before it.
var mention = sync.OnceValue(func() *regexp.Regexp {
	const before = `(^|[\s*_()\[\]>]|\\[[:punct:]])`
	const start = "(?:~/|/|[^\\s`]*\\.\\./|[\\pL\\d_./-]*\\.\\pL)"
	return regexp.MustCompile(before + "@(" + start + "[^\\s`*)\\]]*)")
})

// write adds a line. In a shared layer, it makes each @path plain text, since a harness would take that for an import
// of one of the user's files.
func (j *joiner) write(line sourceLine) {
	kind := j.blocks.Next(line.text)
	if !j.blocks.Continues() {
		j.spans = markdown.Spans{}
	}
	mayImport := kind == markdown.Prose || !line.inCode && kind != markdown.Fenced
	if line.private || !mayImport || !strings.ContainsAny(line.text, "@`") {
		j.out.WriteString(line.text + "\n")
		return
	}
	for i, segment := range j.spans.Next(line.text) {
		if segment.Code || !strings.Contains(segment.Text, "@") {
			j.out.WriteString(segment.Text)
		} else {
			j.out.WriteString(j.defuse(line, segment, i > 0))
		}
	}
	j.out.WriteString("\n")
}

// defuse puts each @path in a code span, or behind a backslash where other backticks would spoil a span.
func (j *joiner) defuse(line sourceLine, segment markdown.Segment, afterSpan bool) string {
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
