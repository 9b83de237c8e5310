package readfirst

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/shell"
)

// maxPaths bounds one sighting. A call that names more may have read anything.
const maxPaths = 5000

// A sighting is what one call showed the agent, or may have.
type sighting struct {
	Paths    []string  `json:"paths,omitempty"`
	Patterns []string  `json:"patterns,omitempty"` // in these, * also matches a slash
	Ran      time.Time `json:"ran,omitzero"`       // when a command ended that may have written files which it did not name
}

func (s sighting) isEmpty() bool { return len(s.Paths)+len(s.Patterns) == 0 && s.Ran.IsZero() }

func (s *sighting) doubtEverything() { s.Paths, s.Patterns = nil, []string{"*"} }

func sight(call *hooks.Call) (s sighting) {
	switch {
	case call.Action == hooks.Read && !call.Failed:
		s.Paths = []string{call.Path}
	case call.Action == hooks.Search && call.Query.ShowsLines:
		s.Paths = []string{call.Path}
		s.addListed(call.Output, call.Dir)
		s.addListed(call.Output, call.Path)
	case call.Action == hooks.Edit:
		for _, edit := range call.Edits {
			s.Paths = append(s.Paths, edit.Path, edit.MovedTo)
		}
	case shell.Of(call).Err != nil:
		s.doubtEverything()
	}
	for _, cmd := range shell.Of(call).Commands {
		s.addCommand(cmd, call.Output)
		if !code.IsInert(cmd) {
			s.Ran = call.Now
		}
	}
	slices.Sort(s.Paths)
	if s.Paths = slices.DeleteFunc(slices.Compact(s.Paths), func(path string) bool { return path == "" }); len(s.Paths) > maxPaths {
		s.doubtEverything()
	}
	return s
}

// addCommand counts every file that a command names, unless the program is known to show nothing of it.
func (s *sighting) addCommand(cmd *shell.Command, output string) {
	for _, redirect := range cmd.Redirects {
		if (redirect.Writes || !cmd.Is(code.Blind)) && !strings.HasPrefix(redirect.File.Text, "/dev/") {
			s.addWord(cmd, redirect.File, !redirect.Writes)
		}
	}
	_, subcommand, args := cmd.Git()
	if !cmd.Is("git") {
		args = cmd.Args
	}
	searches := cmd.Is(code.Searchers) || subcommand == "grep"
	searchFlags := shell.ParseFlags(args, "-e -g -t -A -B -C -m")
	switch {
	case cmd.Is(code.Blind) || cmd.Is("rm") || cmd.Remote:
		return
	case cmd.Is("git") && !shell.Among(subcommand, "show diff log blame grep cat-file mv"):
		return
	case searches && searchFlags.Has("-l -c -q --files --files-with-matches --count --quiet"):
		return
	case searches && searchFlags.Has("-h --no-filename") && output != "":
		for _, arg := range args { // the lines may be those of any file in a folder that it names
			if path := cmd.Path(arg); path != "" {
				s.Patterns = append(s.Patterns, filepath.Join(path, "*"))
			}
		}
	case searches || cmd.Is("git diff"):
		s.addListed(output, cmd.Dir)
	}
	if subcommand != "" { // git names files from the repository's top
		for line := range strings.Lines(output) {
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), "+++ b/"); ok {
				s.Patterns = append(s.Patterns, "*/"+name)
			}
		}
	}
	for _, arg := range args {
		if !strings.HasPrefix(arg.Text, "-") {
			s.addWord(cmd, arg, cmd.Is(code.Viewers))
		}
		s.addMentioned(cmd, arg.Text)
	}
	if code.IsInterpreter(cmd) && cmd.In.Text != nil {
		s.addMentioned(cmd, cmd.In.Text.Text)
	}
}

// addWord notes the file that a word names. Where it is certainly read, what cannot be known of it matches anything.
func (s *sighting) addWord(cmd *shell.Command, word shell.Word, isRead bool) {
	switch path := cmd.Path(word); {
	case word.Glob && path != "":
		s.Patterns = append(s.Patterns, strings.ReplaceAll(path, "**/", "*"))
	case path != "":
		s.Paths = append(s.Paths, path)
	case word.Pipe || word.Text == "":
	case word.Text == shell.Unknown && len(cmd.Files(word)) > 0:
		s.Paths = append(s.Paths, cmd.Files(word)...)
	case isRead:
		ending := word.Text[strings.LastIndex(word.Text, shell.Unknown)+1:]
		s.Patterns = append(s.Patterns, "*"+strings.TrimLeft(ending, "./"))
	}
}

// addMentioned notes the names inside a longer text, such as HEAD:main.py or open("main.py").
func (s *sighting) addMentioned(cmd *shell.Command, text string) {
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("'\"`(),;:=", r) }) {
		if name != text && strings.ContainsAny(name, "./") {
			s.Paths = append(s.Paths, cmd.Path(shell.Word{Text: name}))
		}
	}
}

// addListed notes the files whose lines a search printed, as "name:line" or under a heading.
func (s *sighting) addListed(output, dir string) {
	const longestName = 300
	for line := range strings.Lines(output) {
		name, _, found := strings.Cut(strings.TrimRight(line, "\r\n"), ":")
		switch {
		case len(name) > longestName || !found && (strings.Contains(name, " ") || !strings.Contains(name, ".")):
		case filepath.IsAbs(name):
			s.Paths = append(s.Paths, filepath.Clean(name))
		case dir != "":
			s.Paths = append(s.Paths, filepath.Join(dir, name))
		}
	}
}
