package ties

import (
	"regexp"
	"strings"

	"playbook/internal/lazy"
)

// withPaths matches any of the alternatives. In them, <path> stands for a path in brackets, and is a group.
func withPaths(alternatives ...string) func() *regexp.Regexp {
	return lazy.Pattern(strings.ReplaceAll(strings.Join(alternatives, "|"), "<path>", `⟦([^⟦⟧]*)⟧`))
}

var (
	bracketed = withPaths(`<path>`)
	onlyPath  = withPaths(`^<path>$`)

	// word matches what may be a variable. It takes a path or a quoted name whole, so that no part is mistaken for one.
	word = withPaths(`<path>|["'][\w./-]+["']`, `\$\{\w+\}|\$\{?\w+|export \w+|\w+`)
	// toVariable spells ${NAME} and export NAME as $NAME.
	toVariable = strings.NewReplacer("{", "", "}", "", "export ", "$")

	// These spellings of a script's location are followed.
	ownFile = withPaths(
		`\$(?:0|BASH_SOURCE)\b|\$\{(?:0|BASH_SOURCE(?:\[0\])?(?::-\$0)?)\}`,
		`__file__|__filename|import\.meta\.url`,
	)
	ownFolder = withPaths(`\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}`, `__dirname|import\.meta\.dir(?:name)?\b`)
	// These are not, so any use of one keeps the script in place.
	otherLocation = withPaths(
		`\$\{0\b|BASH_SOURCE|BASH_ARGV0|\$\{\(%\)|ZSH_SCRIPT|ZSH_ARGZERO`,
		`\bstatus (?:-f|filename|dirname|current-filename|--current-filename)`, // fish
		`\bargv\[0\]|sys\.path\[0\]|__spec__|__path__|__loader__|co_filename`,  // Python
		`\binspect\.(?:get\w*file|stack)|importlib\.resources|pkg_resources`,
		`import\.meta\.(?:filename|path|resolve)|= import\.meta\b[^.]|process\.argv\[1\]`, // JavaScript
		`require\.resolve|require\.main\.|\bmodule\.(?:filename|path)|Deno\.mainModule|Bun\.main`,
		`__FILE__|__DIR__|__dir__|\$PROGRAM_NAME|FindBin`,      // Ruby, PHP and Perl
		`\$PSScriptRoot|\$PSCommandPath|\$MyInvocation|%~\w*0`, // Windows
		`debug\.getinfo|\barg\[0\]|runtime\.Caller|os\.Executable`,
	)

	// pageWrites matches a line of Markdown that has a command write to a path.
	pageWrites = withPaths(`(?:\S\s*>|\btee(?: -\w+)*)\s*"?⟦`, `\b(?:cp|mv|rm|sed -i) .*⟦`)
)

// pathSteps each turn an expression on a path into one path.
var pathSteps = []struct {
	pattern func() *regexp.Regexp
	result  string
}{
	// The same path.
	{withPaths(`"<path>"`), "⟦$1⟧"},
	{withPaths(`\$\(cd (?:-P |-- )?<path>(?: *[2&]?> ?/dev/null| 2>&1)* && pwd(?: -P)?\)`), "⟦$1⟧"},
	{withPaths(`\$\((?:realpath|readlink -f) <path>\)`), "⟦$1⟧"},
	{withPaths(`(?:\w+\.)*\b(?:Path|str|abspath|realpath|fileURLToPath|join|resolve)\(<path>\)`), "⟦$1⟧"},
	{withPaths(`<path>\.(?:resolve|absolute)\(\)`), "⟦$1⟧"},
	// Its folder.
	{withPaths(`\$\(dirname (?:-- )?<path>\)`), "⟦$1/..⟧"},
	{withPaths(`(?:\w+\.)*\bdirname\(<path>\)`), "⟦$1/..⟧"},
	{withPaths(`<path>\.(?:parent\b|parents\[0\])`), "⟦$1/..⟧"},
	{withPaths(`<path>\.parents\[1\]`), "⟦$1/../..⟧"},
	{withPaths(`<path>\.parents\[2\]`), "⟦$1/../../..⟧"},
	// A name in it. A full stop after the name ends a sentence.
	{withPaths(`<path>/(\.\.|[\w.-]*[\w-])`), "⟦$1/$2⟧"},
	{withPaths(`<path> ?/ ?["']([\w./-]+)["']`), "⟦$1/$2⟧"},
	{withPaths(`\b(join|resolve)\(<path>, *["']([\w./-]+)["']`), "$1(⟦$2/$3⟧"},
	{withPaths(`\(<path>\)\.(read_text|read_bytes)`), "⟦$1⟧.$2"},
}

const (
	commandStart = "(?:^|[;&|`]|\\$\\(|\\b(?:if|then|else|do|exec) )\\s*"
	wordEnd      = "(?:$|[\\s;&|)`])"
)

// use is a pattern, and the test for a copied file that its path needs.
type use struct {
	pattern func() *regexp.Regexp
	needs   func(name string, file textFile) bool
}

// harmlessUses only read or run a path. A use that is missing here makes a script stay.
var harmlessUses = []use{
	// A shell runs, reads or tests it.
	{withPaths(commandStart + `(?:(?:\.|source|sh|bash|zsh|python3?|node|bun|uv run) +)?<path>` + wordEnd), isScript},
	{withPaths(commandStart + `(?:cat|head|tail|grep|jq) [^;&|>(⟦]*<path>` + wordEnd), isFile},
	{withPaths(`(?:< *|\[ (?:! )?-[efrsx] )<path>` + wordEnd), isFile},
	// Python or JavaScript reads it, or imports from it.
	{withPaths(`<path>\.(?:read_text|read_bytes|exists|is_file)\(`), isFile},
	{withPaths(`(?:^|[ (])open\(<path>(?:, ?["']r[bt]?["'])?(?:, ?encoding=["'][\w-]+["'])?\)`), isFile},
	{withPaths(`\b(?:readFileSync|readFile|existsSync|require)\(<path>[,)]`), isFile},
	{withPaths(`\bsys\.path\.(?:insert\(\d, ?|append\()<path>\)`), isFileOrFolder},
	// The script says its name, or asks whether it was sourced.
	{withPaths(`[Uu]sage: <path>`, `\bbasename <path>\)`, `\[ <path> [=!]=? <path> \]`), isScript},
}
