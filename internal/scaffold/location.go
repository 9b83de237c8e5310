package scaffold

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A script that asks where it is gets another answer in the rules repo. This file follows that answer through a
// script's variables. It reads text and parses no language, so it errs towards seeing a use.

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// locationMark replaces each name for a location in a line.
const locationMark = "\x00"

var (
	ownFile = lazyPattern(`\$\{?0\b|\$\{?BASH_SOURCE(?:\[0\])?|\$\{\(%\):-%[xN]|__file__|__FILE__|__filename|` +
		`import\.meta\.(?:url|filename|path)\b|sys\.argv\[0\]|process\.argv\[1\]|` +
		`\$PSCommandPath|\$MyInvocation[\w.]*|` +
		`status (?:-f|filename|--current-filename)|\$PROGRAM_NAME|debug\.getinfo|runtime\.Caller|Deno\.mainModule`)
	ownFolder = lazyPattern(`__dirname|__dir__|__DIR__|import\.meta\.dir(?:name)?|\$PSScriptRoot|\$FindBin::\w+|` +
		`\$(?:Real)?Bin\b|status dirname|%~dp0|sys\.path\[0\]`)
	identifier = lazyPattern(`(?:\$\{?)?\b[A-Za-z_]\w*`)
	assignment = lazyPattern(`^\s*(?:(?:export|local|readonly|declare|const|let|var|my|our|-\w+)\s+)*` +
		`(\$?[\w.]+)(?:: ?\w+)?( *):?= *([^=].*)`)
	call = lazyPattern(`(\w+)\(|\$\( *(\w+)`)
	// stepUp takes a name off a path. Making a sibling's name from the script's own counts too.
	stepUp = lazyPattern(`dirname\b|\.parent\b|\.parents\[(\d)\]|Split-Path|new URL\(|%/\*|:h\b|with_(?:name|suffix)|` +
		`splitext|\x00(?:%\.|\}?\.(?:log|json|txt|state|lock|pid)\b| ?\+ ?["'])`)
	writeToLocation = lazyPattern(
		`(?:(?:\S\s+|^\s+|[\d&"])>>?|\b(?:tee|touch|mkdir|mktemp|rm|sqlite3))(?:\s|-\w+|["'$(]|dirname|cd)*\x00|` +
			`\b(?:cp|mv|sed -i)\b.*\s"?\x00\S*\s*$|open\(.*\x00.*["'][wax][bt+]*["']|` +
			`\x00.*\.(?:write_text|write_bytes|mkdir|touch|unlink|open\(["'][wax])|` +
			`(?:writeFile|appendFile|writeTextFile|createWriteStream|mkdir|makedirs|FileHandler|basicConfig|` +
			`sqlite3\.connect|Bun\.write|File\.write)\w*\([^,]*\x00|(?:Add-Content|Set-Content|Out-File).*\x00`)
)

// isPathWord reports whether a word only converts, joins or shortens a path.
func isPathWord(word string) bool {
	const words = "cd pwd P L f e dirname realpath readlink dev null CDPATH os path abspath normpath join " +
		"Path pathlib resolve absolute parent parents str fileURLToPath new URL pathname File expand_path " +
		"Split Join Parent h A with_name with_suffix joinpath"
	return slices.Contains(strings.Fields(words), word)
}

// location is a path that a script has derived from its own.
type location struct {
	kind  locationKind
	depth int // below the skill's or the hooks' folder; negative outside it
}

type locationKind int

const (
	scriptItself locationKind = iota
	namedEntry                // a folder's path and a name
	bareFolder
)

// use is a statement in which a script relies on its location.
type use struct {
	line   int
	text   string
	leaves bool // it reaches out of the skill's or the hooks' folder
	writes bool
	// onFolder means that it does something with a folder, other than keep its path in a variable.
	onFolder bool
}

// tracer follows locations through the scripts of one skill or hook.
type tracer struct {
	// top matches the spellings of the folder that need no script, or is nil.
	top *regexp.Regexp
	// constants are the upper-case variables, which one script may take from another.
	constants map[string]location
}

// trace returns the uses in each of the files.
func trace(files []textFile, top *regexp.Regexp) [][]use {
	t := tracer{top: top, constants: map[string]location{}}
	for _, file := range files {
		t.usesIn(file)
	}
	uses := make([][]use, len(files))
	for i, file := range files {
		uses[i] = t.usesIn(file)
	}
	return uses
}

func (t tracer) usesIn(file textFile) (uses []use) {
	if !file.isScript() && path.Ext(file.name) != ".md" {
		return nil
	}
	variables := map[string]location{}
	if file.isScript() {
		maps.Copy(variables, t.constants)
	}
	for number, text := range file.statements() {
		name, value := splitAssignment(text)
		marked, from, found := t.mark(file, value, variables)
		if !found {
			continue
		}
		at := climb(from, marked)
		isPath, isBare := judgePath(marked)
		uses = append(uses, use{
			line:     number,
			text:     text,
			leaves:   at.depth < 0,
			writes:   writeToLocation().MatchString(marked),
			onFolder: at.kind == bareFolder && (name == "" || !isBare),
		})
		if name == "" || !isPath {
			continue
		}
		if !isBare {
			at = location{kind: namedEntry, depth: at.depth + 1}
		}
		variables[name] = at
		if name == strings.ToUpper(name) && file.isScript() {
			t.constants[name] = at
		}
	}
	return uses
}

// splitAssignment gives a variable's name as its readers spell it, and its value. Any other statement is all value.
func splitAssignment(text string) (name, value string) {
	parts := assignment().FindStringSubmatch(text)
	if parts == nil {
		return "", text
	}
	name = parts[1][strings.LastIndexByte(parts[1], '.')+1:]
	isShell := parts[2] == "" && strings.Contains(parts[3], "$") && !strings.HasPrefix(name, "$")
	if isShell {
		name = "$" + name
	}
	return name, parts[3]
}

// mark replaces the locations in text, and returns the outermost of them.
func (t tracer) mark(file textFile, text string, variables map[string]location) (string, location, bool) {
	var found []location
	replace := func(pattern *regexp.Regexp, at location) {
		if pattern != nil && pattern.MatchString(text) {
			text = pattern.ReplaceAllString(text, locationMark)
			found = append(found, at)
		}
	}
	replace(t.top, location{kind: bareFolder})
	if depth := strings.Count(file.name, "/"); file.isScript() {
		replace(ownFile(), location{kind: scriptItself, depth: depth + 1})
		replace(ownFolder(), location{kind: bareFolder, depth: depth})
	}
	if len(variables) > 0 {
		text = identifier().ReplaceAllStringFunc(text, func(word string) string {
			for _, name := range []string{strings.Replace(word, "{", "", 1), strings.TrimLeft(word, "${")} {
				if at, known := variables[name]; known {
					found = append(found, at)
					return locationMark
				}
			}
			return word
		})
	}
	if found == nil {
		return text, location{}, false
	}
	return text, slices.MinFunc(found, func(a, b location) int { return a.depth - b.depth }), true
}

// climb applies a statement's steps towards the root.
func climb(from location, marked string) location {
	steps := 0
	for _, match := range stepUp().FindAllStringSubmatch(marked, -1) {
		further, _ := strconv.Atoi(match[1]) // Only parents[N] has a number.
		steps += 1 + further
	}
	for _, word := range strings.FieldsFunc(marked, func(r rune) bool { return strings.ContainsRune("/\\\"'`) ", r) }) {
		if word == ".." {
			steps++
		}
	}
	// A statement that names several locations does not add up their steps.
	count := strings.Count(marked, locationMark)
	steps = (steps + count - 1) / count
	if steps == 0 {
		return from
	}
	return location{kind: bareFolder, depth: from.depth - steps}
}

// judgePath reports whether a value is a path, and whether it is one that adds no name to its location.
func judgePath(marked string) (isPath, isBare bool) {
	for _, match := range call().FindAllStringSubmatch(marked, -1) {
		if !isPathWord(match[1] + match[2]) {
			return false, false
		}
	}
	addsName := slices.ContainsFunc(identifier().FindAllString(marked, -1), func(word string) bool {
		return !isPathWord(word)
	})
	return true, !addsName
}
