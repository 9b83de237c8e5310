package silent

import (
	"bytes"
	"slices"
	"strings"

	"playbook/hooks/shell"
)

func maskJavaScript(m *masker) { m.javascript(0, false) }

// javascript masks from an offset: to the end, or inside a template past the brace that closes the expression.
func (m *masker) javascript(i int, inTemplate bool) int {
	codeEnd := 0 // after the latest byte that is neither space nor comment
	depth := 0
	for i < len(m.text) {
		c := m.text[i]
		if strings.IndexByte(spaces, c) >= 0 {
			i++
			continue
		}
		if end := m.slashComment(i); end > i {
			i = end
			continue
		}
		switch {
		case c == '"' || c == '\'':
			i = m.quoted(i, m.text[i:i+1], nil)
		case c == '`':
			i = m.quoted(i, "`", m.templateExpression)
		case c == '/' && expectsOperand(m.code[:codeEnd]):
			i = m.regularExpression(i)
		case c == '}' && depth == 0 && inTemplate:
			return i + 1
		case c == '{':
			depth++
			i++
		case c == '}':
			depth--
			i++
		default:
			i++
		}
		codeEnd = i
	}
	return i
}

func (m *masker) templateExpression(brace int) int {
	before, hasDollar := strings.CutSuffix(m.text[:brace], "$")
	backslashes := len(before) - len(strings.TrimRight(before, `\`))
	if !hasDollar || backslashes%2 == 1 {
		return brace + 1
	}
	return m.javascript(brace+1, true)
}

// expectsOperand tells whether a slash after this code opens a regular expression rather than divides.
func expectsOperand(code []byte) bool {
	if word, _ := lastWord(code); word != "" {
		return shell.Among(word, "return typeof case in of void delete throw else do yield await")
	}
	// These end an operand, but for "<", after which the slash closes a JSX element.
	endings := []string{")", "]", `"`, "++", "--", "<"}
	return !slices.ContainsFunc(endings, func(ending string) bool { return bytes.HasSuffix(code, []byte(ending)) })
}

// regularExpression masks one. A slash with no partner on its line was something else, such as the end of a JSX tag.
func (m *masker) regularExpression(from int) int {
	const maxLength = 32 << 10
	inClass := false
	for i := from + 1; i < min(len(m.text), from+maxLength) && m.text[i] != '\n'; i++ {
		switch m.text[i] {
		case '\\':
			i++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				return m.fill(from, i+1, '"')
			}
		}
	}
	return from + 1
}

func findInJavaScript(masked []byte) (sites []Site) {
	code := string(masked)
	var isTry []bool // for each block that is open
	for i := range len(code) {
		c := cursor{code, i + 1}
		var kind Kind
		switch {
		case code[i] == '{':
			word, _ := lastWord(masked[:i])
			isTry = append(isTry, word == "try")
		case code[i] == '}' && len(isTry) > 0:
			innermost := len(isTry) - 1
			if isTry[innermost] && c.take("catch") {
				c.takeGroup()
				kind = handlerBlock(&c)
			}
			isTry = isTry[:innermost]
		case code[i] == '.' && c.take("catch", "("):
			kind = rejectionHandler(&c)
			c.take(",")
			if !c.take(")") {
				kind = ""
			}
		}
		if kind != "" {
			sites = append(sites, Site{Kind: kind, start: i + strings.Index(code[i:], "catch"), end: c.at})
		}
	}
	return sites
}

// handlerBlock reads a block in braces. The kind is "" unless the block swallows the error.
func handlerBlock(c *cursor) Kind {
	if !c.take("{") {
		return ""
	}
	kind := EmptyCatch
	for !c.take("}") {
		if c.take(";") {
			continue
		}
		if !c.take("console", ".", "log") || !c.takeGroup() {
			return ""
		}
		kind = LoggingCatch
	}
	return kind
}

// rejectionHandler is handlerBlock for the argument of a promise's catch method.
func rejectionHandler(c *cursor) Kind {
	c.take("async")
	if c.take("console", ".", "log") {
		return LoggingCatch
	}
	if c.take("function") {
		c.takeName()
		c.takeGroup()
		return handlerBlock(c)
	}
	hasParameters := c.takeGroup() || c.takeName()
	if !hasParameters || !c.take("=>") {
		return ""
	}
	if !c.take("console", ".", "log") {
		return handlerBlock(c)
	}
	if c.takeGroup() {
		return LoggingCatch
	}
	return ""
}
