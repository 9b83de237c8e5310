package ties

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"playbook/internal/fsutil"
	"playbook/internal/lazy"
)

// textFile is a file of a skill, or of a harness's hooks folder.
type textFile struct {
	name       string // inside that folder, with slashes
	text       string
	executable bool
}

// textFiles lists the files of a node, less binaries and installed packages.
func textFiles(name string, node fsutil.Node) (files []textFile) {
	node.Walk(name, func(name string, leaf fsutil.Node) {
		isPackage := strings.Contains("/"+name, "/node_modules/")
		if leaf.Type == fsutil.File && !isPackage && !bytes.Contains(leaf.Content, []byte{0}) {
			files = append(files, textFile{name: name, text: string(leaf.Content), executable: leaf.Mode&0o100 != 0})
		}
	})
	return files
}

// hasExtension takes a list with spaces between.
func (f textFile) hasExtension(extensions string) bool {
	return slices.Contains(strings.Fields(extensions), path.Ext(f.name))
}

func (f textFile) isJavaScript() bool { return f.hasExtension(".js .mjs .cjs .ts .mts .cts") }

func (f textFile) isScript() bool {
	isProgram := f.executable && path.Ext(f.name) == ""
	if isProgram || strings.HasPrefix(f.text, "#!") {
		return true
	}
	return f.isJavaScript() ||
		f.hasExtension(".sh .bash .zsh .fish .py .rb .pl .pm .php .lua .ps1 .psm1 .bat .cmd .go .jq .awk")
}

func (f textFile) isMarkdown() bool { return f.hasExtension(".md") }

var shellShebang = lazy.Pattern(`^#!.*\b(?:ba|da|k|z|fi)?sh\b`)

func (f textFile) isShell() bool {
	return f.hasExtension(".sh .bash .zsh .fish") || shellShebang().MatchString(f.text)
}

// canImport reports whether the file may name another without its extension.
func (f textFile) canImport(other textFile) bool {
	switch {
	case f.isJavaScript():
		return other.isJavaScript() || other.hasExtension(".json .node .wasm")
	case f.isShell() || path.Ext(f.name) == "":
		return other.isScript() && !other.isShell()
	}
	return path.Ext(f.name) == path.Ext(other.name) || other.hasExtension(".pm .psm1 .so")
}

// statements yields the lines by number, without a script's comments. A call that spans lines comes as one.
func (f textFile) statements() iter.Seq2[int, string] {
	const longestCall = 8
	return func(yield func(int, string) bool) {
		lines := f.code()
		for i := 0; i < len(lines); i++ {
			first := i
			text := lines[i]
			if strings.HasSuffix(text, "(") && f.isScript() {
				for i+1 < min(len(lines), first+longestCall) && strings.Count(text, "(") > strings.Count(text, ")") {
					i++
					text += strings.TrimSpace(lines[i])
				}
			}
			if text != "" && !yield(first+1, text) {
				return
			}
		}
	}
}

// code returns the lines, with a script's comments and docstrings blanked.
func (f textFile) code() []string {
	const quotes = `"""`
	lines := strings.Split(strings.ReplaceAll(f.text, "\r", ""), "\n")
	if !f.isScript() {
		return lines
	}
	commentMarks := []string{"#"}
	if f.isJavaScript() {
		commentMarks = []string{"//", "/**", "* "}
	}
	var inString, inDocstring bool
	previous := ""
	for i, line := range lines {
		text := strings.TrimSpace(line)
		if !inString {
			inDocstring = strings.HasPrefix(text, quotes) && (previous == "" || strings.HasSuffix(previous, ":"))
		}
		if strings.Count(text, quotes)%2 == 1 {
			inString = !inString
		}
		isComment := slices.ContainsFunc(commentMarks, func(mark string) bool { return strings.HasPrefix(text, mark) })
		if inDocstring || isComment {
			lines[i] = ""
		} else if text != "" {
			previous = text
		}
	}
	return lines
}

// names reports whether the file has a word, outside a script's comments.
func (f textFile) names(word string) bool {
	if !strings.Contains(f.text, word) {
		return false
	}
	for _, text := range f.statements() {
		if hasWord(text, word) {
			return true
		}
	}
	return false
}

// hasWord reports whether text has word, other than as part of a longer name.
func hasWord(text, word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		startsName := word[0] == '/' || !isNameRune(before)
		if startsName && !isNameRune(after) {
			return true
		}
		from = at + 1
	}
	return false
}

func isNameRune(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit) || r == '_' || r == '-'
}

var (
	assignment = lazy.Pattern(`^\s*(?:(?:local|readonly|const|let|var) )?(\w+) ?= ?(.*?);?\s*$`)
	awkProgram = lazy.Pattern(`\bawk [^'|;\n]*'[^']*'`)
)

// withoutAwk hides the $0 of quoted awk programs, where it is a line of input.
func (f textFile) withoutAwk() textFile {
	f.text = awkProgram().ReplaceAllStringFunc(f.text, func(command string) string {
		options, program, _ := strings.Cut(command, "'")
		return options + "'" + strings.ReplaceAll(program, "$0", "line")
	})
	return f
}

// splitAssignment gives a variable's name as its readers spell it, and its value. Any other statement is all value.
func (f textFile) splitAssignment(text string) (name, value string) {
	parts := assignment().FindStringSubmatch(text)
	switch {
	case parts == nil:
		return "", text
	case f.isShell(), f.isMarkdown():
		return "$" + parts[1], parts[2]
	}
	return parts[1], parts[2]
}
