// Package silent is the guard silent-errors: it finds error handlers that swallow the error.
package silent

import (
	"path/filepath"
	"slices"
	"strings"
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
	reach      int    // an offset past end, on whose line a comment still exempts the site
	code       string // the site without comments and spaces
}

func scannerFor(path string) func(*masker) []Site {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".py", ".pyw":
		return scanPython
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return scanJavaScript
	case ".vue", ".svelte":
		return scanComponent
	case ".go":
		return scanGo
	}
	return nil
}

// Scan lists the swallowed errors in a file's text, whose lines end in "\n" alone.
func Scan(path, text string) []Site {
	scan := scannerFor(path)
	if scan == nil {
		return nil
	}
	m := newMasker(text)
	found := scan(m)
	slices.SortFunc(found, func(a, b Site) int { return a.start - b.start })
	var sites []Site
	line, counted := 1, 0
	for _, site := range found {
		line += strings.Count(text[counted:site.start], "\n")
		counted = site.start
		if !m.exempts(site) {
			site.Line = line
			site.code = strings.Join(strings.Fields(string(m.code[site.start:site.end])), "")
			sites = append(sites, site)
		}
	}
	return sites
}

// exempts looks for a silent-ok comment on the site's lines, or alone on the line above.
func (m *masker) exempts(site Site) bool {
	if len(m.exempted) == 0 {
		return false
	}
	from, to := lineStart(m.text, site.start), lineEnd(m.text, max(site.end, site.reach))
	if from > 0 {
		if above := lineStart(m.text, from-1); strings.TrimSpace(string(m.code[above:from])) == "" {
			from = above
		}
	}
	next, _ := slices.BinarySearch(m.exempted, from)
	return next < len(m.exempted) && m.exempted[next] < to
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
		old = old[:0]
		for _, sites := range unpaired {
			old = append(old, sites...)
		}
		slices.SortFunc(old, func(a, b Site) int { return a.start - b.start })
	}
	return added
}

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
