package shell

import (
	"cmp"
	"strings"
	"unicode"

	"playbook/internal/lazy"

	"mvdan.cc/sh/v3/syntax"
)

// parse returns the statements before the first error.
// The parser bounds neither its stack nor its tree, so code that could cost too much never reaches it.
func (b *budget) parse(code string, language syntax.LangVariant) ([]*syntax.Stmt, error) {
	const alwaysAffordable = 1024 // a loop may have the same short code parsed thousands of times
	if len(code) > alwaysAffordable && !b.affordsSyntax(code, language) {
		return nil, b.err
	}
	return parseUnchecked(code, language)
}

func parseUnchecked(code string, language syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	for stmt, failure := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(code)) {
		err = cmp.Or(err, failure)
		if err == nil {
			stmts = append(stmts, stmt)
		}
	}
	return stmts, err
}

// affordsSyntax counts the cost of parsing code. A heredoc's plain text is one node however long it is, so it is free.
func (b *budget) affordsSyntax(code string, language syntax.LangVariant) bool {
	outline := cutHeredocText(code)
	cost := syntaxCost(outline)
	if outline != code && b.syntax+cost <= maxSyntax && !cutOnlyHeredocs(outline, language) {
		cost = syntaxCost(code)
	}
	b.syntax += cost
	return b.within(b.syntax, maxSyntax)
}

// syntaxCost counts the punctuation marks and the runs of blanks in code.
// Each node of a syntax tree, and each level of the parser's recursion, needs at least one of them.
func syntaxCost(code string) (cost int) {
	const bracket = 5 // it may open arithmetic, where the parser descends through a function for every operator
	var previous rune
	for _, char := range code {
		isText := unicode.IsLetter(char) || unicode.IsDigit(char) || char == '_'
		isRepeatedBlank := char == previous && unicode.IsSpace(char)
		if strings.ContainsRune("([{", char) {
			cost += bracket
		} else if !isText && !isRepeatedBlank {
			cost++
		}
		previous = char
	}
	return cost
}

// cutMark starts a line that stands for text cut from a heredoc. The heredoc's delimiter follows, as it was written.
const cutMark = "\x01"

var heredocOperator = lazy.Pattern(`(<<+)-?[ \t]*(['"\\]?[A-Za-z_][\w.-]*['"]?)`)

// cutHeredocText replaces each run of plain lines in a heredoc with one marked line.
// It only guesses where the heredocs are, and is misled by a << in a string. cutOnlyHeredocs checks the guess.
func cutHeredocText(code string) string {
	var outline strings.Builder
	var written, delimiter string // such as 'EOF' and EOF; empty outside a heredoc
	for line := range strings.Lines(code) {
		text := strings.Trim(line, "\t\r\n")
		isUnquoted := written == delimiter
		switch {
		case written == "":
			if match := heredocOperator().FindStringSubmatch(line); match != nil && match[1] == "<<" {
				written = match[2]
				delimiter = strings.Trim(written, `'"\`)
			}
			outline.WriteString(line)
		case text == delimiter:
			written = ""
			outline.WriteString(line)
		case isUnquoted && (strings.ContainsAny(text, "$`") || strings.HasSuffix(text, `\`)):
			outline.WriteString(line)
		case !strings.HasSuffix(outline.String(), cutMark+written+"\n"):
			outline.WriteString(cutMark + written + "\n")
		}
	}
	return outline.String()
}

// cutOnlyHeredocs reports whether the parser finds every mark in the plain text of a heredoc with that delimiter.
func cutOnlyHeredocs(outline string, language syntax.LangVariant) bool {
	stmts, _ := parseUnchecked(outline, language) // a mark after a syntax error is not found
	found := 0
	syntax.Walk(&syntax.File{Stmts: stmts}, func(node syntax.Node) bool {
		if redirect, ok := node.(*syntax.Redirect); ok && redirect.Hdoc != nil {
			written := outline[redirect.Word.Pos().Offset():redirect.Word.End().Offset()]
			for _, part := range redirect.Hdoc.Parts {
				if literal, ok := part.(*syntax.Lit); ok {
					found += strings.Count(literal.Value, cutMark+written+"\n")
				}
			}
		}
		// Between backquotes, a backquote in the text that was cut could end the heredoc.
		substitution, ok := node.(*syntax.CmdSubst)
		return !ok || !substitution.Backquotes
	})
	return found == strings.Count(outline, cutMark)
}
