package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"playbook/internal/fault"
)

// Strictness says how close a header is to YAML. Harnesses forgive a good deal, but no two forgive the same.
type Strictness int

// The degrees of strictness.
const (
	Strict Strictness = iota
	// Unquoted is a header of one-line values, some of which lack their quotes, as in `description: Use when: asked`.
	Unquoted
	// Loose is any other header that can be repaired, such as one with a stray quote, a tab or a repeated key.
	Loose
)

// DecodeFrontmatterLoosely is DecodeFrontmatter for a header written by hand, which need only be close to YAML.
// If the header cannot be repaired, the error is about the text as it was written.
func DecodeFrontmatterLoosely(text []byte, into any) (body []byte, strictness Strictness, err error) {
	body, err = DecodeFrontmatter(text, into)
	if err == nil {
		return body, Strict, nil
	}
	repaired, strictness := RepairFrontmatter(text)
	if strictness == Strict {
		return nil, Strict, cmp.Or(checkIndented(text), err)
	}
	body, stillWrong := DecodeFrontmatter(repaired, into)
	if stillWrong != nil {
		return nil, Strict, err
	}
	return body, strictness, nil
}

// checkIndented names the usual fault that is past repair: a long value that goes on at the margin.
// Its later lines may look like keys, so there is no telling where it ends.
func checkIndented(text []byte) error {
	header, _, _ := SplitFrontmatter(text)
	line := firstHeaderLine
	previous := ""
	for _, f := range splitFields(header) {
		first, _, _ := strings.Cut(f.text, "\n")
		if previous != "" && !strings.Contains(first, ":") {
			return fault.New("this line of the frontmatter is neither a key nor indented").At(line, 0).
				Try("Write a value of several lines as `%s: |`, and indent each of its lines below that.", previous)
		}
		line += strings.Count(f.text, "\n")
		previous = f.key
	}
	return nil
}

// RepairFrontmatter rewrites a header as strict YAML: a value that does not parse becomes text, and the last of a
// repeated key wins. It also says how the header was written. Text that needs no repair, or is past it, comes back
// as it is, and as Strict.
func RepairFrontmatter(text []byte) ([]byte, Strictness) {
	header, body, found := SplitFrontmatter(text)
	if !found || len(header) > maxHeader {
		return text, Strict
	}
	var strict struct{ Name, Description string }
	if _, err := DecodeFrontmatter(text, &strict); err == nil {
		return text, Strict
	}
	written := splitFields(header)
	if slices.ContainsFunc(written, field.isPastRepair) {
		return text, Strict
	}
	repaired := repairFields(written, 0)
	if slices.Equal(written, repaired) {
		return text, Strict
	}
	result := assemble(repaired, body)
	if _, err := DecodeFrontmatter(result, &strict); err != nil {
		return text, Strict
	}
	if onlyLacksQuotes(written, repaired) {
		return result, Unquoted
	}
	return result, Loose
}

// SetName returns text with another name in its header.
func SetName(text []byte, name string) []byte {
	header, body, _ := SplitFrontmatter(text)
	fields := slices.DeleteFunc(splitFields(header), func(f field) bool { return f.key == "name" })
	return assemble(slices.Insert(fields, 0, textField("name", name)), body)
}

// field is a key's line and the lines that continue it. Lines that belong to no key make a field without one.
type field struct {
	key  string
	text string // as written, with the key
}

func textField(key, value string) field {
	// Some harnesses end the header at any three dashes, even inside quotes.
	quoted := strings.ReplaceAll(strconv.Quote(value), "---", `--\x2D`)
	return field{key: key, text: key + ": " + quoted + "\n"}
}

func assemble(fields []field, body []byte) []byte {
	return slices.Concat([]byte("---\n"+joinFields(fields)+"---\n"), body)
}

func joinFields(fields []field) string {
	var text strings.Builder
	for _, f := range fields {
		text.WriteString(f.text)
	}
	return text.String()
}

// splitFields starts a field at each line that is not indented, blank, a comment or part of a list.
func splitFields(header []byte) (fields []field) {
	for line := range strings.Lines(string(bytes.ReplaceAll(header, []byte("\r\n"), []byte("\n")))) {
		if len(fields) > 0 && strings.ContainsAny(line[:1], " \t\n#-]}") {
			fields[len(fields)-1].text += line
			continue
		}
		key, _, isPair := strings.Cut(line, ":")
		if !isPair || !isKey(key) {
			key = ""
		}
		fields = append(fields, field{key: key, text: line})
	}
	return fields
}

func isKey(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), keyCharacters) == ""
}

// value separates what follows the colon from the lines below it.
func (f field) value() (first, below string) {
	first, below, _ = strings.Cut(f.text[len(f.key)+1:], "\n")
	return strings.TrimSpace(first), below
}

func repairFields(fields []field, depth int) (repaired []field) {
	last := map[string]int{}
	for i, f := range fields {
		last[f.key] = i
	}
	for i, f := range fields {
		if f.key == "" {
			repaired = append(repaired, f)
		} else if last[f.key] == i {
			repaired = append(repaired, f.repair(depth))
		}
	}
	return repaired
}

func (f field) repair(depth int) field {
	if f.isSound() || depth > maxYAMLDepth {
		return f
	}
	first, below := f.value()
	if first != "" || f.holdsText() {
		return textField(f.key, foldText(first, below))
	}
	// The fault lies further in, in a table or a list.
	block, aligned := dedent(below)
	if !aligned {
		return f
	}
	nested := repairFields(splitFields([]byte(block)), depth+1)
	text := f.key + ":\n"
	for line := range strings.Lines(joinFields(nested)) {
		text += "  " + line
	}
	return field{key: f.key, text: text}
}

// isPastRepair spots deliberate YAML that must not be turned into text: an anchor, which ties fields together,
// or nesting past the parser's limit.
func (f field) isPastRepair() bool {
	top, err := parse([]byte(f.text))
	if err != nil {
		return strings.Contains(err.Error(), "max depth")
	}
	return top != nil && hasAnchor(top)
}

func hasAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, hasAnchor)
}

// holdsText reports whether the value is text even where it reads as a list, like `description: [to do]`.
func (f field) holdsText() bool { return f.key == "name" || f.key == "description" }

// isSound reports whether the field needs no repair.
func (f field) isSound() bool {
	top, err := parse([]byte(f.text))
	if err != nil || top == nil || top.Kind != yaml.MappingNode {
		return false
	}
	return !f.holdsText() || top.Content[1].Kind == yaml.ScalarNode
}

// foldText joins a value's lines, without the block indicator or the outer quotes that failed to hold it.
func foldText(first, below string) string {
	var lines []string
	if strings.Trim(first, "|>+-") != "" {
		lines = append(lines, first)
	}
	for line := range strings.Lines(below) {
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	text := strings.Join(lines, " ")
	if len(text) > 1 && isQuote(text[0]) && text[len(text)-1] == text[0] {
		return text[1 : len(text)-1]
	}
	return text
}

func isQuote(b byte) bool { return b == '"' || b == '\'' }

// dedent takes the first line's indentation off every line, and spells the tabs of the rest as spaces.
// If a line lacks that indentation, there is no telling what it belongs to.
func dedent(block string) (dedented string, aligned bool) {
	block = strings.TrimLeft(block, "\n")
	margin := block[:len(block)-len(strings.TrimLeft(block, " \t"))]
	var text strings.Builder
	for line := range strings.Lines(block) {
		line, hasMargin := strings.CutPrefix(line, margin)
		if !hasMargin && strings.TrimSpace(line) != "" && line[0] != '#' {
			return "", false
		}
		rest := strings.TrimLeft(line, "\t")
		text.WriteString(strings.Repeat("  ", len(line)-len(rest)) + rest)
	}
	return text.String(), true
}

// onlyLacksQuotes reports whether a parser that goes line by line, and quotes what it finds, reads the same.
func onlyLacksQuotes(written, repaired []field) bool {
	if len(written) != len(repaired) {
		return false
	}
	for i, f := range written {
		if f.key == "" {
			return false
		}
		first, below := f.value()
		if first != "" && strings.TrimSpace(below) != "" {
			return false
		}
		if f != repaired[i] && !f.isBareText() {
			return false
		}
	}
	return true
}

// isBareText reports whether the value is unquoted text that YAML refuses, which quotes alone would mend.
func (f field) isBareText() bool {
	first, _ := f.value()
	if first == "" || isQuote(first[0]) || !strings.HasPrefix(f.text, f.key+": ") {
		return false
	}
	_, err := parse([]byte(f.text))
	return err != nil && !strings.HasSuffix(first, ":")
}
