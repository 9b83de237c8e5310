package silent

import "strings"

func (m *masker) golang() {
	for i := 0; i < len(m.text); {
		switch c, rest := m.text[i], m.text[i:]; {
		case strings.HasPrefix(rest, "//"):
			i = m.comment(i, "")
		case strings.HasPrefix(rest, "/*"):
			i = m.comment(i, "*/")
		case c == '"' || c == '\'':
			i = m.quoted(i, rest[:1], false, nil)
		case c == '`':
			i = m.fill(i, after(m.text, i+1, "`"), '"')
		default:
			i++
		}
	}
}

func scanGo(m *masker) []Site {
	m.golang()
	code := string(m.code)
	var sites []Site
	for i := range len(code) {
		c := cursor{code, i}
		// With an else, the empty branch only says when the other one runs.
		if code[i] != '!' || !c.take("!=", "nil", "{", "}") || c.take("else") {
			continue
		}
		name, before := lastWord(m.code[:i])
		keyword, rest := lastWord(before)
		isWholeCondition := keyword == "if" || keyword == "" && len(rest) > 0 && rest[len(rest)-1] == ';'
		if isWholeCondition && (name == "err" || strings.HasSuffix(name, "Err")) {
			sites = append(sites, Site{Kind: EmptyErrCheck, start: len(before), end: c.at})
		}
	}
	return sites
}
