// Package pathspec finds the files of a repo that a shell command names, without running it.
package pathspec

import (
	"path"
	"strings"

	"playbook/internal/lazy"
)

// maxWords bounds how many words are tried as the rest of a path that holds spaces.
const maxWords = 8

// A Pattern is a path from the repo's top, with slashes and perhaps wildcards. A folder stands for all that it holds.
type Pattern string

// Everything covers the whole repo.
const Everything Pattern = "**"

// Clean is the pattern without needless steps.
func (p Pattern) Clean() Pattern { return Pattern(path.Clean(string(p))) }

// expansion matches what the shell fills in: a variable, a command's output or a list in braces.
var expansion = lazy.Pattern(`\$?\{[^{}]*\}|\$\w+|\$\([^()]*\)`)

// After lists what a command names, where mark stands for the repo's top.
// The command may change to a folder that it names, so its other words are taken as paths from each of those.
func After(mark, command string) (patterns []Pattern) {
	var folders []string
	for _, rest := range strings.Split(unquote(command), mark)[1:] {
		paths := leadingPaths(expansion().ReplaceAllString(rest, "*"))
		folders = append(folders, "."+paths[0])
		for _, found := range paths {
			if strings.HasPrefix(found, "/") && path.Clean(found) != "/" {
				patterns = append(patterns, Pattern("."+found))
			}
		}
	}
	for _, folder := range folders {
		patterns = append(patterns, From(folder, strings.ReplaceAll(command, mark, "/"))...)
	}
	return patterns
}

// From takes each word of a command as a path from a folder. A variable that leads a path stands for that folder.
func From(folder, command string) (patterns []Pattern) {
	for _, word := range strings.FieldsFunc(expansion().ReplaceAllString(unquote(command), "*"), endsWord) {
		word = strings.TrimPrefix(word, "*/")
		if !path.IsAbs(word) && strings.Trim(word, "*./") != "" {
			patterns = append(patterns, Pattern(folder+"/"+word))
		}
	}
	return patterns
}

func unquote(command string) string {
	return strings.NewReplacer(`"`, "", `'`, "", `\"`, "", `\ `, " ", `\`, "/").Replace(command)
}

func endsWord(r rune) bool { return strings.ContainsRune(" \t\r\n;&|<>()`=:,", r) }

// leadingPaths lists each way to end a path that starts the text, shortest first, since a name may hold spaces.
func leadingPaths(text string) (paths []string) {
	for i, r := range text {
		if endsWord(r) && len(paths) < maxWords {
			paths = append(paths, text[:i])
		}
	}
	return append(paths, text)
}

// Covers reports whether the pattern names a file, or a folder above it. Letter case is ignored, as on most Macs.
func (p Pattern) Covers(file string) bool {
	steps := strings.Split(strings.ToLower(file), "/")
	for i, want := range strings.Split(strings.ToLower(string(p.Clean())), "/") {
		if want == string(Everything) {
			return true
		}
		if i == len(steps) {
			return false
		}
		matches, _ := path.Match(want, steps[i]) // A malformed pattern can still be a name.
		if !matches && want != steps[i] {
			return false
		}
	}
	return true
}

// AnyCovers reports whether one of the patterns covers a file.
func AnyCovers(patterns []Pattern, file string) bool {
	for _, pattern := range patterns {
		if pattern.Covers(file) {
			return true
		}
	}
	return false
}
