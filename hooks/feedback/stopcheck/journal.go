package stopcheck

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/state"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

// A step is a line of the journal, which covers the time since the last stop.
type step struct {
	At      time.Time `json:"at"`
	Began   bool      `json:"began,omitempty"`   // a command that may change code
	Passed  bool      `json:"passed,omitempty"`  // a check, which verifies all earlier steps
	RanIn   []string  `json:"ran_in,omitempty"`  // a command that may have changed code ended in these folders
	Edited  []string  `json:"edited,omitempty"`  // files
	Removed []string  `json:"removed,omitempty"` // files
	Cleared []string  `json:"cleared,omitempty"` // files, folders or globs given to rm or mv, which may have held code
}

func journal(call *hooks.Call) state.Entry { return state.Of(call, "journal") }

// record notes a call without looking at the tree. What a command changed is found at the stop, by the files' times.
func record(call *hooks.Call) {
	s := step{At: call.Now}
	switch {
	case call.Action == hooks.Shell:
		s.describeCommand(call)
	case call.Moment == hooks.AfterTool:
		s.describeEdits(call.Edits)
	}
	hasPaths := len(s.RanIn)+len(s.Edited)+len(s.Removed) > 0
	if s.Began || s.Passed || hasPaths {
		journal(call).Append(s)
	}
}

func isCode(path string) bool {
	return code.IsSource(path) ||
		shell.Among(filepath.Ext(path), ".sql .proto .ipynb") ||
		shell.Among(filepath.Base(path), "Makefile Dockerfile")
}

func (s *step) describeEdits(edits []hooks.FileEdit) {
	for _, edit := range edits {
		path := edit.FinalPath()
		if !isCode(path) {
			continue
		}
		if edit.Deleted {
			s.Removed = append(s.Removed, path)
		} else {
			s.Edited = append(s.Edited, path)
		}
	}
}

func (s *step) describeCommand(call *hooks.Call) {
	commands := shell.Of(call).Commands
	roles := make([]role, len(commands))
	lastCheck := -1
	for i, cmd := range commands {
		roles[i] = roleOf(call, cmd)
		if roles[i].isCheck() {
			lastCheck = i
		}
	}
	if call.Moment == hooks.BeforeTool {
		s.Began = slices.ContainsFunc(roles, role.mayWrite)
		return
	}
	s.Passed = lastCheck >= 0 && passed(call)
	firstUnverified := 0
	// A script that runs alone may be one that rewrites code. Otherwise the check verifies all before it.
	if s.Passed && (roles[lastCheck] == tester || slices.Contains(roles[:lastCheck], writer)) {
		firstUnverified = lastCheck + 1
	}
	for i := firstUnverified; i < len(commands); i++ {
		cmd := commands[i]
		tidiesUp := s.Passed && cmd.Is("rm") && !slices.ContainsFunc(shell.Texts(cmd.Args), isCode)
		if roles[i].mayWrite() && !cmd.Remote && !tidiesUp {
			s.RanIn = append(s.RanIn, cmp.Or(cmd.Dir, call.Dir))
			s.describeNamedFiles(cmd)
		}
	}
	slices.Sort(s.RanIn)
	s.RanIn = slices.Compact(s.RanIn)
}

// describeNamedFiles covers what file times cannot show: a move keeps them, and a removal leaves none.
func (s *step) describeNamedFiles(cmd *shell.Command) {
	s.describeEdits(code.EditsBy(cmd))
	if cmd.Is("rm unlink mv") {
		operands := shell.ParseFlags(cmd.Args, "").Operands
		if cmd.Is("mv") && len(operands) > 0 {
			operands = operands[:len(operands)-1]
		}
		for _, operand := range operands {
			s.Cleared = append(s.Cleared, cmd.Path(operand))
		}
	}
	_, subcommand, _ := cmd.Git()
	moves := subcommand == "mv" || cmd.Is("mv")
	for _, arg := range cmd.Args {
		path := cmd.Path(arg)
		if !isCode(path) {
			continue
		}
		if subcommand == "rm" {
			s.Removed = append(s.Removed, path)
		} else if moves && fsutil.Exists(path) {
			s.Edited = append(s.Edited, path)
		}
	}
}
