package readfirst

import (
	"io/fs"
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
	Ran      time.Time `json:"ran,omitzero"`       // when a command ended that may have written files it did not name
}

func (s sighting) isEmpty() bool { return len(s.Paths)+len(s.Patterns) == 0 && s.Ran.IsZero() }

func (s sighting) names(path string) bool {
	matches := func(pattern string) bool { return pattern == path || shell.Match(pattern, path) }
	return slices.Contains(s.Paths, path) || slices.ContainsFunc(s.Patterns, matches)
}

// mayHaveWritten reports whether a file changed so shortly before the command ended that it may be the command's work.
func (s sighting) mayHaveWritten(file fs.FileInfo) bool {
	const commandTime = 2 * time.Minute
	return file.ModTime().Before(s.Ran) && s.Ran.Sub(file.ModTime()) < commandTime
}

func (s *sighting) addEverything() {
	s.Paths = nil
	s.Patterns = []string{"*"}
}

func sightingOf(call *hooks.Call) (s sighting) {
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
		s.addEverything()
	}
	for _, cmd := range shell.Of(call).Commands {
		s.addCommand(cmd, call.Output)
		if !code.IsInert(cmd) {
			s.Ran = call.Now
		}
	}
	slices.Sort(s.Paths)
	s.Paths = slices.DeleteFunc(slices.Compact(s.Paths), func(path string) bool { return path == "" })
	if len(s.Paths) > maxPaths {
		s.addEverything()
	}
	return s
}

// addCommand counts every file that a command names, unless the program is known to show nothing of it.
func (s *sighting) addCommand(cmd *shell.Command, output string) {
	for _, redirect := range cmd.Redirects {
		isKnownToAgent := redirect.Writes || !cmd.Is(code.NonReaders)
		if isKnownToAgent && !code.IsDevice(redirect.File.Text) {
			s.addWord(cmd, redirect.File, !redirect.Writes)
		}
	}
	if cmd.Is(code.NonReaders) || cmd.Is("rm") || cmd.Remote {
		return
	}
	_, subcommand, args := cmd.Git()
	if !cmd.Is("git") {
		args = cmd.Args
	} else if !shell.Among(subcommand, "show diff log blame grep cat-file mv") {
		return
	}
	searches := cmd.Is(code.Searchers) || subcommand == "grep"
	searchFlags := shell.ParseFlags(args, "-e -g -t -A -B -C -m")
	switch {
	case searches && searchFlags.Has("-l -c -q --files --files-with-matches --count --quiet"):
		return
	case searches && searchFlags.Has("-h --no-filename") && output != "":
		s.addFolders(cmd, args)
	case searches || cmd.Is("git diff"):
		s.addListed(output, cmd.Dir)
	}
	if cmd.Is("git") {
		s.addDiffed(output)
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

// addFolders notes all the files under each argument, for a search that does not say which ones its lines come from.
func (s *sighting) addFolders(cmd *shell.Command, args []shell.Word) {
	for _, arg := range args {
		if path := cmd.Path(arg); path != "" {
			s.Patterns = append(s.Patterns, filepath.Join(path, "*"))
		}
	}
}

// addDiffed notes the files in a diff that git printed. Git names them from the repository's top.
func (s *sighting) addDiffed(output string) {
	for line := range strings.Lines(output) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "+++ b/"); ok {
			s.Patterns = append(s.Patterns, "*/"+name)
		}
	}
}

// addWord notes the file that a word names. Where it is certainly read, what cannot be known of it matches anything.
func (s *sighting) addWord(cmd *shell.Command, word shell.Word, isRead bool) {
	path := cmd.Path(word)
	switch {
	case word.Glob && path != "":
		s.Patterns = append(s.Patterns, strings.ReplaceAll(path, "**/", "*"))
	case path != "":
		s.Paths = append(s.Paths, path)
	case word.Pipe || word.Text == "":
		return // it names no file
	case word.Text == shell.Unknown && len(cmd.Files(word)) > 0:
		s.Paths = append(s.Paths, cmd.Files(word)...)
	case isRead:
		ending := word.Text[strings.LastIndex(word.Text, shell.Unknown)+1:]
		s.Patterns = append(s.Patterns, "*"+strings.TrimLeft(ending, "./"))
	}
}

// addMentioned notes the names inside a longer text, such as HEAD:main.py or open("main.py").
func (s *sighting) addMentioned(cmd *shell.Command, text string) {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("'\"`(),;:=", r) }
	for name := range strings.FieldsFuncSeq(text, isSeparator) {
		if name != text && strings.ContainsAny(name, "./") {
			s.Paths = append(s.Paths, cmd.Path(shell.Word{Text: name}))
		}
	}
}

// addListed notes the files whose lines a search printed, as "name:line" or under a heading.
func (s *sighting) addListed(output, dir string) {
	const longestName = 300
	for line := range strings.SplitSeq(code.Plain(output), "\n") {
		name, _, hasColon := strings.Cut(line, ":")
		mayBeHeading := strings.Contains(name, ".") && !strings.Contains(name, " ")
		if len(name) > longestName || !hasColon && !mayBeHeading {
			continue
		}
		if filepath.IsAbs(name) {
			s.Paths = append(s.Paths, filepath.Clean(name))
		} else if dir != "" {
			s.Paths = append(s.Paths, filepath.Join(dir, name))
		}
	}
}
