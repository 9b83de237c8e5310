// Package silent is the guard silent-errors: it finds error handlers that swallow the error.
//
// It parses no language. It masks a text, which blanks its comments and strings, and then looks in the code that
// remains for a few sequences of tokens. Each place that it finds is a site.
package silent

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"playbook/hooks/internal/code"
)

// Kind says how an error is swallowed.
type Kind string

// The kinds, worded for the agent.
const (
	BareExcept    Kind = "a bare `except:`"
	EmptyExcept   Kind = "an `except` that does nothing"
	EmptyCatch    Kind = "an empty `catch`"
	LoggingCatch  Kind = "a `catch` that only calls console.log"
	EmptyErrCheck Kind = "an empty `if err != nil`"
)

// Site is one swallowed error.
type Site struct {
	Kind Kind
	Line int

	start, end int    // offsets in the text
	bodyStart  int    // where a body past end starts; a comment up to that line still exempts the site
	code       string // the site without comments and spaces
}

func byStart(a, b Site) int { return a.start - b.start }

// A language is the two passes that find the sites in one kind of file.
type language struct {
	mask func(*masker)
	find func(masked []byte) []Site
}

func languageOf(path string) (lang language, known bool) {
	switch code.Extension(path) {
	case ".py", ".pyw":
		return language{maskPython, findInPython}, true
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return language{maskJavaScript, findInJavaScript}, true
	case ".vue", ".svelte":
		return language{maskComponent, findInJavaScript}, true
	case ".go":
		return language{maskGo, findInGo}, true
	}
	return language{}, false
}

// Scan lists the swallowed errors in a file's text, whose lines end in "\n" alone.
func Scan(path, text string) []Site {
	lang, known := languageOf(path)
	if !known {
		return nil
	}
	m := &masker{text: text, code: []byte(text)}
	lang.mask(m)
	sites := slices.DeleteFunc(lang.find(m.code), m.exempts)
	slices.SortFunc(sites, byStart)
	previous := Site{Line: 1}
	for i := range sites {
		site := &sites[i]
		site.Line = previous.Line + strings.Count(text[previous.start:site.start], "\n")
		site.code = strings.Join(strings.Fields(string(m.code[site.start:site.end])), "")
		previous = *site
	}
	return sites
}

// exempts looks for a silent-ok comment on the site's lines, or alone on the line above.
func (m *masker) exempts(site Site) bool {
	if len(m.exemptions) == 0 {
		return false
	}
	from := lineStart(m.text, site.start)
	to := lineEnd(m.text, max(site.end, site.bodyStart))
	if from > 0 {
		above := lineStart(m.text, from-1)
		if len(bytes.TrimSpace(m.code[above:from])) == 0 {
			from = above
		}
	}
	next, _ := slices.BinarySearch(m.exemptions, from)
	return next < len(m.exemptions) && m.exemptions[next] < to
}

// Added lists the sites in the new text that were not in the old one. A site that only moved is not added.
func Added(path, before, after string) []Site {
	added := Scan(path, after)
	if len(added) == 0 {
		return nil
	}
	old := Scan(path, before)
	// Equal sites are paired by the lines above them first, so that the one left over is the new one.
	for _, linesAbove := range []int{8, 3, 1, 0} {
		unpaired := map[string][]Site{}
		for _, site := range old {
			key := site.key(before, linesAbove)
			unpaired[key] = append(unpaired[key], site)
		}
		added = slices.DeleteFunc(added, func(site Site) bool {
			key := site.key(after, linesAbove)
			if len(unpaired[key]) == 0 {
				return false
			}
			unpaired[key] = unpaired[key][1:]
			return true
		})
		old = slices.Concat(slices.Collect(maps.Values(unpaired))...)
		slices.SortFunc(old, byStart)
	}
	return added
}

// key is the site's code, after the text of some lines above it.
func (s Site) key(text string, linesAbove int) string {
	const maxContext = 1024
	if linesAbove == 0 {
		return s.code
	}
	context := text[max(0, s.start-maxContext):s.start]
	from := lineStart(context, len(context))
	for ; linesAbove > 0 && from > 0; linesAbove-- {
		from = lineStart(context, from-1)
	}
	return context[from:] + s.code
}
