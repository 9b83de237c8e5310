package silent

import (
	"bytes"
	"strings"
)

func maskGo(m *masker) {
	for i := 0; i < len(m.text); {
		switch m.text[i] {
		case '/':
			i = max(m.slashComment(i), i+1)
		case '"', '\'':
			i = m.quoted(i, m.text[i:i+1], nil)
		case '`':
			i = m.fill(i, offsetAfter(m.text, i+1, "`"), '"')
		default:
			i++
		}
	}
}

func findInGo(masked []byte) (sites []Site) {
	code := string(masked)
	for i := range len(code) {
		c := cursor{code, i}
		// With an else, the empty branch only says when the other one runs.
		if code[i] != '!' || !c.take("!=", "nil", "{", "}") || c.take("else") {
			continue
		}
		name, before := lastWord(masked[:i])
		keyword, rest := lastWord(before)
		isError := name == "err" || strings.HasSuffix(name, "Err")
		isWholeCondition := keyword == "if" || keyword == "" && bytes.HasSuffix(rest, []byte(";"))
		if isError && isWholeCondition {
			sites = append(sites, Site{Kind: EmptyErrCheck, start: len(before), end: c.at})
		}
	}
	return sites
}
