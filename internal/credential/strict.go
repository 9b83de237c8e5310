package credential

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
)

// The strict scan is too slow and too eager for the guards, which use Find. In each line, places.go finds the
// candidates. One is a secret if it is a literal (literal.go) that its place accepts (accept.go). What a place accepts
// depends on the text's genre, since some genres are full of examples (example.go).

// genre is a kind of text. The later ones are more likely to hold examples.
type genre int

const (
	setting  genre = iota // a command or a value that is in use
	personal              // any file of the user's own, where even a stock value may be real
	source                // a script, or its configuration
	document              // prose, a test or a sample
)

// hasExamples reports whether a stock value, such as mypassword, may be made up.
func (g genre) hasExamples() bool { return g == source || g == document }

// FindInSetting is the strict scan of a command, a list of arguments or a NAME="value".
func FindInSetting(text string) []Match { return findStrictly(text, setting) }

// FindInFile is the strict scan of a file, whose slash-separated name tells how to read it.
// Like Find, it leaves out placeholders and marked fixtures.
func FindInFile(name, text string) []Match { return findStrictly(text, genreOf(name)) }

// FindInPersonalFile is the strict scan of a file that was not written for others. It takes nothing for an example.
func FindInPersonalFile(text string) []Match { return findStrictly(text, personal) }

var (
	documentExtensions = []string{".md", ".mdx", ".mdc", ".rst", ".adoc", ".html", ".csv"}
	sampleFolders      = []string{
		"test", "tests", "testdata", "fixtures", "evals", "examples", "samples", "templates", "references",
	}
	testFileMarks = []string{".test.", ".spec.", "_test.", "/test_"}
)

func genreOf(name string) genre {
	if slices.Contains(documentExtensions, strings.ToLower(path.Ext(name))) {
		return document
	}
	// The top folder is left out, since a skill may be called "test", and so is a script called test.sh.
	inside := name[strings.IndexByte(name, '/')+1:]
	isSample := anyAmong(nameWords(path.Dir(inside)), sampleFolders)
	isTest := containsAny("/"+path.Base(name), testFileMarks...)
	if isSample || isTest || isTemplateName(path.Base(name)) {
		return document
	}
	return source
}

func findStrictly(text string, in genre) []Match {
	matches := scan(text)
	if in == document {
		matches = slices.DeleteFunc(matches, func(match Match) bool { return isExample(text[match.Start:match.End]) })
	}
	offset := 0
	number := 1
	for line := range logicalLines(text) {
		for _, match := range literalsIn(line, in) {
			match.Line = number + strings.Count(line[:match.Start], "\n")
			match.Start += offset
			match.End += offset
			matches = append(matches, match)
		}
		offset += len(line)
		number += strings.Count(line, "\n")
	}
	matches = slices.DeleteFunc(matches, func(match Match) bool { return isMarked(text, match) })
	return mergeOverlaps(matches)
}

// logicalLines yields each line together with those that a backslash joins to it.
// The lines keep their ends, since a match's offsets are those of the text as it is.
func logicalLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var start, end int
		for line := range strings.Lines(text) {
			end += len(line)
			if end < len(text) && strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) {
				continue
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

func mergeOverlaps(matches []Match) (merged []Match) {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	for _, match := range matches {
		last := len(merged) - 1
		if last >= 0 && match.Start < merged[last].End {
			merged[last].End = max(merged[last].End, match.End)
			continue
		}
		merged = append(merged, match)
	}
	return merged
}
