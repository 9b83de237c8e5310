package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// The variable unknownName stands for Unknown in code that is parsed again.
const (
	unknownName   = "__unknown"
	unknownInCode = "${" + unknownName + "}"
	maxBraces     = 256
)

// fields expands words as a command's arguments.
func (w *walker) fields(words []*syntax.Word, f frame) []Word {
	fields := make([]Word, 0, min(len(words), maxWords))
	for _, word := range words {
		for i, variant := range w.braces(word) {
			expanded := w.expand(variant, true, f)
			if !w.keep(expanded) || i > 0 && !w.spend(len(join(expanded, "").Text)) {
				return nil
			}
			fields = append(fields, expanded...)
		}
	}
	return fields
}

// word expands a word that is never split, such as an assignment's value.
func (w *walker) word(word *syntax.Word, f frame) Word {
	if word == nil {
		return Word{}
	}
	return join(w.expand(word, false, f), " ")
}

func (w *walker) braces(word *syntax.Word) []*syntax.Word {
	const maxOpenings = 16
	var openings, commas int
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			openings += strings.Count(literal.Value, "{")
			commas += strings.Count(literal.Value, ",")
		}
	}
	if openings == 0 || openings > maxOpenings || !w.within(commas, maxWords) {
		return []*syntax.Word{word}
	}
	split := &syntax.Word{Parts: slices.Clone(word.Parts)}
	syntax.SplitBraces(split)
	var variants []*syntax.Word
	for variant, err := range expand.BracesSeq(nil, split) {
		if err != nil || len(variants) == maxBraces {
			break
		}
		variants = append(variants, variant)
	}
	return variants
}

// builder gathers parts into fields.
type builder struct {
	done []Word
	open []Word
}

// add continues the open field with the first piece, and starts a new field with each further one.
func (b *builder) add(pieces ...Word) {
	for i, piece := range pieces {
		if i > 0 {
			b.close()
		}
		b.open = append(b.open, piece)
	}
}

func (b *builder) close() []Word {
	if len(b.open) > 0 {
		b.done = append(b.done, join(b.open, ""))
		b.open = nil
	}
	return b.done
}

func (w *walker) expand(word *syntax.Word, split bool, f frame) []Word {
	var b builder
	for i, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 {
				text = w.tilde(text, f)
			}
			isPattern := hasWildcard(part.Value) && !strings.Contains(part.Value, `\*`)
			b.add(Word{Text: unescape(text, ""), Glob: isPattern})
		case *syntax.SglQuoted:
			text := strings.ReplaceAll(part.Value, unknownInCode, Unknown)
			if part.Dollar {
				text = decodeEscapes(text)
			}
			b.add(Word{Text: text})
		case *syntax.DblQuoted:
			b.add(w.quoted(part.Parts, "$`\\\"", f)...)
		case *syntax.ExtGlob:
			if part.Op == syntax.GlobExcept { // all but a few
				b.add(Word{Text: "*", Glob: true})
			} else {
				b.add(Word{Text: Unknown})
			}
		default:
			values := w.dynamic(part, f)
			if split {
				values = w.split(values)
			}
			b.add(values...)
		}
	}
	w.spend(len(word.Parts))
	return b.close()
}

func (w *walker) quoted(parts []syntax.WordPart, escapable string, f frame) []Word {
	if len(parts) == 0 {
		return []Word{{}}
	}
	var b builder
	for _, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok {
			b.add(Word{Text: unescape(literal.Value, escapable)})
		} else {
			b.add(w.dynamic(part, f)...)
		}
	}
	return b.close()
}

// dynamic expands a variable, a substitution or an arithmetic expression.
func (w *walker) dynamic(part syntax.WordPart, f frame) (values []Word) {
	if !w.enter() {
		return nil
	}
	defer w.leave()
	switch part := part.(type) {
	case *syntax.ParamExp:
		values = w.parameter(part, f)
	case *syntax.CmdSubst:
		values = []Word{w.capture(part.Stmts, f)}
	case *syntax.ProcSubst:
		values = []Word{{Text: Unknown, From: w.capture(part.Stmts, f).From, Pipe: true}}
	default:
		w.substitutionsIn(part, f)
		values = []Word{{Text: Unknown}}
	}
	const wordCost = 128
	for _, value := range values {
		if !w.spend(len(value.Text) + wordCost) {
			return nil
		}
	}
	return values
}

// capture walks a command substitution, and returns its output.
func (w *walker) capture(stmts []*syntax.Stmt, f frame) Word {
	var writers []*Command
	f = f.subshell()
	f.out = Output{Sink: Captured, writers: &writers}
	f.redirects = nil
	w.stmts(stmts, f)
	if len(writers) == 1 && writers[0].Program == "" && writers[0].In.File != nil {
		writers[0].Program = "cat" // $(<file)
	}
	output := Printed(writers)
	return output.With(strings.TrimRight(output.Text, "\n"))
}

func (w *walker) split(values []Word) (fields []Word) {
	for _, value := range values {
		for text := range strings.FieldsSeq(value.Text) {
			field := value.With(text)
			field.Glob = hasWildcard(text)
			fields = append(fields, field)
			if !w.within(len(fields), maxWords) {
				return nil
			}
		}
	}
	return fields
}

func (w *walker) tilde(text string, f frame) string {
	if !strings.HasPrefix(text, "~") {
		return text
	}
	name, _, _ := strings.Cut(text[1:], "/")
	rest := text[1+len(name):]
	switch {
	case name == "":
		return join(w.variable("HOME", f), "").Text + rest
	case name == "+":
		return cmp.Or(f.dir, Unknown) + rest
	case name == filepath.Base(w.Home):
		return w.Home + rest
	case name == "root":
		return "/root" + rest
	}
	return text
}

// unescape drops the backslash before the escapable characters, or before any when none are given.
func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		isEscape := text[i] == '\\' && i+1 < len(text)
		if isEscape && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

func decodeEscapes(text string) string {
	decoded, _, err := expand.Format(&expand.Config{}, text, nil)
	if err != nil {
		return text
	}
	return decoded
}
