package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const commentEnd = "-->"

// blockTags start an HTML block whatever follows them on their line.
const blockTags = " address article aside base basefont blockquote body caption center col colgroup dd details" +
	" dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr" +
	" html iframe legend li link main menu menuitem nav noframes ol optgroup option p param search section summary" +
	" table tbody td tfoot th thead title tr track ul "

var loneTag = sync.OnceValue(func() *regexp.Regexp {
	const name = `[A-Za-z][\w-]*`
	const attribute = ` +[A-Za-z_:][\w.:-]*( *= *("[^"]*"|'[^']*'|[^\s"'=<>]+))?`
	return regexp.MustCompile(`^(<` + name + `(` + attribute + `)* */?>|</` + name + ` *>)$`)
})

// htmlStart reports whether a line starts an HTML block, and gives the text that ends it, if a blank line does not.
func htmlStart(text string, inParagraph bool) (end string, found bool) {
	rest, isTag := strings.CutPrefix(text, "<")
	switch {
	case !isTag:
		return "", false
	case strings.HasPrefix(rest, "!--"):
		return commentEnd, true
	case strings.HasPrefix(rest, "?"):
		return "?>", true
	}
	name := strings.ToLower(strings.TrimPrefix(rest, "/"))
	if at := strings.IndexAny(name, " />"); at >= 0 {
		name = name[:at]
	}
	if !strings.HasPrefix(rest, "/") && slices.Contains([]string{"pre", "script", "style", "textarea"}, name) {
		return "</" + name + ">", true
	}
	return "", strings.Contains(blockTags, " "+name+" ") || !inParagraph && loneTag().MatchString(text)
}

func (s *Scanner) inHTML(line string) Kind {
	if s.htmlEnd == "" && line == "" {
		s.html = false
		return Blank
	}
	if s.htmlEnd != "" && strings.Contains(strings.ToLower(line), s.htmlEnd) {
		s.html = false
	}
	if s.htmlEnd == commentEnd {
		return Comment
	}
	return HTML
}
