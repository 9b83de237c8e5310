package ties

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A script that uses its own location stays where it is, unless each use only reads, sources or runs a file that is
// copied with it. The tables in spellings.go rewrite each statement. A path that is left keeps the script in place:
//
//	. "$(dirname "$0")/lib/say.sh"   as written in greet.sh
//	. ⟦greet.sh/../lib/say.sh⟧       the path is put in brackets
//	.                                it is only sourced, so it is dropped

// locator checks the files of one skill or hook.
type locator struct {
	copied    []textFile
	folder    *regexp.Regexp    // the skill's or the hooks' folder, spelled out
	variables map[string]string // shared by the files, since one may source or import another
}

// newLocator takes the files that would be copied, and a pattern for the ways to spell out their folder.
func newLocator(copied []textFile, folderPattern string) *locator {
	folder := regexp.MustCompile(`(?:` + folderPattern + `)([^\w-]|$)`)
	l := &locator{copied: copied, folder: folder, variables: map[string]string{}}
	// A variable may be used above the line that sets it, so a first reading collects them.
	for _, file := range copied {
		for _, text := range file.withoutAwk().statements() {
			l.rewrite(file, text)
		}
	}
	return l
}

// whyTied says where a file first does more with its location than read or run what is copied, or returns "".
func (l *locator) whyTied(file textFile) string {
	for line, text := range file.withoutAwk().statements() {
		left := bracketed().FindStringSubmatch(l.rewrite(file, text))
		if left == nil {
			continue
		}
		if strings.HasPrefix(path.Clean(left[1]), "..") {
			return fmt.Sprintf("%s:%d reaches outside its folder", file.name, line)
		}
		return fmt.Sprintf("%s:%d may write beside itself, or need its folder", file.name, line)
	}
	return ""
}

// rewrite returns what is left of a statement without its harmless uses of a location.
func (l *locator) rewrite(file textFile, text string) string {
	if !file.isScript() && !file.isMarkdown() {
		return ""
	}
	// Each way to spell a location has one of these, and most lines of prose have none.
	if file.isMarkdown() && !strings.ContainsAny(text, `$/"'`) {
		return ""
	}
	name, value := file.splitAssignment(text)
	value = l.bracket(file, value)
	if name == "" {
		return l.dropHarmless(file, value)
	}
	if onlyPath().MatchString(value) && l.areCopied(value, isFileOrFolder) {
		l.variables[name] = value
		return ""
	}
	return l.dropHarmless(file, name+"="+value)
}

// bracket puts in brackets each path that starts from the file's location.
func (l *locator) bracket(file textFile, text string) string {
	text = l.folder.ReplaceAllString(text, "⟦.⟧$1")
	if file.isScript() {
		text = ownFile().ReplaceAllLiteralString(text, "⟦"+file.name+"⟧")
		text = ownFolder().ReplaceAllLiteralString(text, "⟦"+file.name+"/..⟧")
		text = otherLocation().ReplaceAllLiteralString(text, "⟦/unknown⟧")
	}
	text = word().ReplaceAllStringFunc(text, func(word string) string {
		value, known := l.variables[toVariable.Replace(word)]
		isProse := file.isMarkdown() && word[0] != '$'
		if !known || isProse {
			return word
		}
		return value
	})
	// Expressions nest, so the steps repeat until none applies.
	for strings.Contains(text, "⟦") {
		before := text
		for _, step := range pathSteps {
			text = step.pattern().ReplaceAllString(text, step.result)
		}
		if text == before {
			break
		}
	}
	return text
}

// dropHarmless takes out each bracketed path that is only read or run.
func (l *locator) dropHarmless(file textFile, text string) string {
	if !strings.Contains(text, "⟦") {
		return text
	}
	uses := harmlessUses
	if file.isMarkdown() && !pageWrites().MatchString(text) {
		// A page may tell the agent in any words to read another page, or to run a script.
		uses = append(slices.Clone(uses), use{bracketed, isPageOrScript})
	}
	for _, use := range uses {
		text = use.pattern().ReplaceAllStringFunc(text, func(match string) string {
			if !l.areCopied(match, use.needs) {
				return match
			}
			return bracketed().ReplaceAllString(match, "")
		})
	}
	return text
}

// areCopied reports whether a copied file answers to each path in text.
func (l *locator) areCopied(text string, answers func(name string, file textFile) bool) bool {
	for _, match := range bracketed().FindAllStringSubmatch(text, -1) {
		name := path.Clean(match[1])
		if !slices.ContainsFunc(l.copied, func(file textFile) bool { return answers(name, file) }) {
			return false
		}
	}
	return true
}

func isFile(name string, file textFile) bool   { return file.name == name }
func isScript(name string, file textFile) bool { return file.name == name && file.isScript() }

func isPageOrScript(name string, file textFile) bool {
	return file.name == name && (file.isMarkdown() || file.isScript())
}

func isFileOrFolder(name string, file textFile) bool {
	return name == "." || strings.HasPrefix(file.name+"/", name+"/")
}
