package ties

import (
	"regexp"
	"strings"
	"sync"
)

// lazyPattern matches any of the alternatives. In them, <path> stands for a path in brackets, and is a group.
func lazyPattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(strings.Join(alternatives, "|"), "<path>", `⟦([^⟦⟧]*)⟧`))
	})
}

var (
	bracketed = lazyPattern(`<path>`)
	onlyPath  = lazyPattern(`^<path>$`)

	// word matches what may be a variable. It takes a path or a quoted name whole, so that no part is mistaken for one.
	word = lazyPattern(`<path>|["'][\w./-]+["']`, `\$\{\w+\}|\$\{?\w+|export \w+|\w+`)
	// toVariable spells ${NAME} and export NAME as $NAME.
	toVariable = strings.NewReplacer("{", "", "}", "", "export ", "$")

	// These spellings of a script's location are followed.
	ownFile = lazyPattern(
		`\$(?:0|BASH_SOURCE)\b|\$\{(?:0|BASH_SOURCE(?:\[0\])?(?::-\$0)?)\}`,
		`__file__|__filename|import\.meta\.url`,
	)
	ownFolder = lazyPattern(`\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}`, `__dirname|import\.meta\.dir(?:name)?\b`)
	// These are not, so any use of one keeps the script in place.
	otherLocation = lazyPattern(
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
	pageWrites = lazyPattern(`(?:\S\s*>|\btee(?: -\w+)*)\s*"?⟦`, `\b(?:cp|mv|rm|sed -i) .*⟦`)
)

// pathSteps each turn an expression on a path into one path.
var pathSteps = []struct {
	pattern func() *regexp.Regexp
	result  string
}{
	// The same path.
	{lazyPattern(`"<path>"`), "⟦$1⟧"},
	{lazyPattern(`\$\(cd (?:-P |-- )?<path>(?: *[2&]?> ?/dev/null| 2>&1)* && pwd(?: -P)?\)`), "⟦$1⟧"},
	{lazyPattern(`\$\((?:realpath|readlink -f) <path>\)`), "⟦$1⟧"},
	{lazyPattern(`(?:\w+\.)*\b(?:Path|str|abspath|realpath|fileURLToPath|join|resolve)\(<path>\)`), "⟦$1⟧"},
	{lazyPattern(`<path>\.(?:resolve|absolute)\(\)`), "⟦$1⟧"},
	// Its folder.
	{lazyPattern(`\$\(dirname (?:-- )?<path>\)`), "⟦$1/..⟧"},
	{lazyPattern(`(?:\w+\.)*\bdirname\(<path>\)`), "⟦$1/..⟧"},
	{lazyPattern(`<path>\.(?:parent\b|parents\[0\])`), "⟦$1/..⟧"},
	{lazyPattern(`<path>\.parents\[1\]`), "⟦$1/../..⟧"},
	{lazyPattern(`<path>\.parents\[2\]`), "⟦$1/../../..⟧"},
	// A name in it. A full stop after the name ends a sentence.
	{lazyPattern(`<path>/(\.\.|[\w.-]*[\w-])`), "⟦$1/$2⟧"},
	{lazyPattern(`<path> ?/ ?["']([\w./-]+)["']`), "⟦$1/$2⟧"},
	{lazyPattern(`\b(join|resolve)\(<path>, *["']([\w./-]+)["']`), "$1(⟦$2/$3⟧"},
	{lazyPattern(`\(<path>\)\.(read_text|read_bytes)`), "⟦$1⟧.$2"},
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
	{lazyPattern(commandStart + `(?:(?:\.|source|sh|bash|zsh|python3?|node|bun|uv run) +)?<path>` + wordEnd), isScript},
	{lazyPattern(commandStart + `(?:cat|head|tail|grep|jq) [^;&|>(⟦]*<path>` + wordEnd), isFile},
	{lazyPattern(`(?:< *|\[ (?:! )?-[efrsx] )<path>` + wordEnd), isFile},
	// Python or JavaScript reads it, or imports from it.
	{lazyPattern(`<path>\.(?:read_text|read_bytes|exists|is_file)\(`), isFile},
	{lazyPattern(`(?:^|[ (])open\(<path>(?:, ?["']r[bt]?["'])?(?:, ?encoding=["'][\w-]+["'])?\)`), isFile},
	{lazyPattern(`\b(?:readFileSync|readFile|existsSync|require)\(<path>[,)]`), isFile},
	{lazyPattern(`\bsys\.path\.(?:insert\(\d, ?|append\()<path>\)`), isFileOrFolder},
	// The script says its name, or asks whether it was sourced.
	{lazyPattern(`[Uu]sage: <path>`, `\bbasename <path>\)`, `\[ <path> [=!]=? <path> \]`), isScript},
}
