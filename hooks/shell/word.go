package shell

import (
	"slices"
	"strings"
)

// Unknown stands in a Word's Text for each part that only running the command would tell.
const Unknown = "\x00"

// Word is an argument after expansion.
type Word struct {
	Text      string
	Glob      bool       // Text is a pattern that the shell matches against files
	Vars      []string   // the variables whose unknown values it holds; "*" for each variable in turn
	From      []*Command // the commands whose output it holds
	Unset     bool       // it starts with a variable that nothing is seen to set
	EndsUnset bool       // it ends with one
	Pipe      bool       // it is <(...): a file name whose content is From's output

	implied bool // the line does not spell it
}

// Known reports whether Text has no Unknown part.
func (w Word) Known() bool { return !strings.Contains(w.Text, Unknown) }

// Is reports whether Text is in a space-separated list.
func (w Word) Is(list string) bool { return Among(w.Text, list) }

// Index returns the place of the first word that is in a space-separated list, or -1.
func Index(words []Word, list string) int {
	return slices.IndexFunc(words, func(word Word) bool { return word.Is(list) })
}

// before returns the words up to the first that is in a space-separated list.
func before(words []Word, list string) []Word {
	if i := Index(words, list); i >= 0 {
		return words[:i]
	}
	return words
}

// Joined returns the words' texts with separator between them.
func Joined(words []Word, separator string) string { return strings.Join(Texts(words), separator) }

// With returns a word of the same origin and another text.
func (w Word) With(text string) Word {
	w.Text = text
	return w
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// join makes one word of several, and keeps their origins.
func join(words []Word, separator string) Word {
	if len(words) == 1 {
		return words[0]
	}
	joined := Word{Text: Joined(words, separator)}
	if len(words) > 0 {
		joined.Unset = words[0].Unset
		joined.EndsUnset = words[len(words)-1].EndsUnset
	}
	for _, word := range words {
		joined.inherit(word)
	}
	return joined
}

// inherit adds the origins of a part to the word that holds it.
func (w *Word) inherit(part Word) {
	const maxOrigins = 256
	w.Glob = w.Glob || part.Glob
	w.Pipe = w.Pipe || part.Pipe
	w.Vars = union(w.Vars, part.Vars, maxOrigins)
	w.From = union(w.From, part.From, maxOrigins)
}

func union[T comparable](set, more []T, limit int) []T {
	if len(set) == 0 {
		return more
	}
	for _, item := range more {
		if len(set) >= limit {
			break
		}
		if !slices.Contains(set, item) {
			set = append(slices.Clip(set), item)
		}
	}
	return set
}

func hasWildcard(text string) bool {
	return strings.ContainsAny(text, "*?") || strings.Contains(text, "[") && strings.Contains(text, "]")
}

// Words makes literal words.
func Words(texts ...string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i].Text = text
	}
	return words
}

// byShell returns the command that hands code to a shell which the line does not name.
func byShell(code Word) []Word { return []Word{{Text: "sh", implied: true}, {Text: "-c"}, code} }
