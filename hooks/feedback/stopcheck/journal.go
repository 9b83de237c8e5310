package stopcheck

import (
	"cmp"
	"maps"
	"os"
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
	Passed  bool      `json:"passed,omitempty"`  // a check, which vouches for all earlier steps
	RanIn   []string  `json:"ran_in,omitempty"`  // a command that may have changed code ended in these folders
	Edited  []string  `json:"edited,omitempty"`  // files
	Removed []string  `json:"removed,omitempty"` // files
	Cleared []string  `json:"cleared,omitempty"` // files, folders or globs given to rm or mv, which may have held tracked code
}

func journal(call *hooks.Call) state.Entry { return state.Of(call, "journal") }

// record notes a call without looking at the tree. What a command changed is found at the stop, by the files' times.
func record(call *hooks.Call) {
	s := step{At: call.Now}
	switch {
	case call.Action == hooks.Shell:
		s.describeCommand(call)
	case call.Moment == hooks.AfterTool:
		for _, edit := range call.Edits {
			if path := cmp.Or(edit.MovedTo, edit.Path); isCode(path) && edit.Deleted {
				s.Removed = append(s.Removed, path)
			} else if isCode(path) {
				s.Edited = append(s.Edited, path)
			}
		}
	}
	if s.Began || s.Passed || len(s.RanIn)+len(s.Edited)+len(s.Removed) > 0 {
		journal(call).Append(s)
	}
}

func isCode(path string) bool {
	return code.IsSource(path) || shell.Among(filepath.Ext(path), ".sql .proto .ipynb") || shell.Among(filepath.Base(path), "Makefile Dockerfile")
}

func (s *step) describeCommand(call *hooks.Call) {
	commands := shell.Of(call).Commands
	roles := make([]role, len(commands))
	lastCheck := -1
	for i, cmd := range commands {
		if roles[i] = roleOf(call, cmd); roles[i] >= runner {
			lastCheck = i
		}
	}
	if call.Moment == hooks.BeforeTool {
		s.Began = slices.Contains(roles, writer) || slices.Contains(roles, runner)
		return
	}
	if s.Passed = lastCheck >= 0 && passed(call); s.Passed {
		// A script that runs alone may be one that rewrites code. Otherwise the check vouches for all before it.
		if roles[lastCheck] == tester || slices.Contains(roles[:lastCheck], writer) {
			commands, roles = commands[lastCheck+1:], roles[lastCheck+1:]
		}
	}
	for i, cmd := range commands {
		if roles[i] != writer && roles[i] != runner || cmd.Remote || s.Passed && cmd.Is("rm") && !slices.ContainsFunc(shell.Texts(cmd.Args), isCode) {
			continue
		}
		s.RanIn = append(s.RanIn, cmp.Or(cmd.Dir, call.Dir))
		s.describeNamedFiles(cmd)
	}
	slices.Sort(s.RanIn)
	s.RanIn = slices.Compact(s.RanIn)
}

// describeNamedFiles covers what file times cannot show: a move keeps them, and a removal leaves none.
func (s *step) describeNamedFiles(cmd *shell.Command) {
	for _, edit := range code.EditsBy(cmd) {
		if isCode(edit.Path) {
			s.Edited = append(s.Edited, edit.Path)
		}
	}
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
	for _, arg := range cmd.Args {
		switch path := cmd.Path(arg); {
		case !isCode(path):
		case subcommand == "rm":
			s.Removed = append(s.Removed, path)
		case (subcommand == "mv" || cmd.Is("mv")) && exists(path):
			s.Edited = append(s.Edited, path)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// A window is the time in which a command ran.
type window struct{ from, to time.Time }

// pending is the work that no check has vouched for.
type pending struct {
	files   map[string]bool // true for one that should exist
	windows []window
	dirs    map[string]bool
	cleared []string
}

const (
	// File times come from a clock that lags by a tick.
	clockLag = 5 * time.Millisecond
	// assumedRun stands in for a command whose beginning was not seen.
	assumedRun = time.Minute
)

func replay(call *hooks.Call, steps []step) pending {
	p := pending{files: map[string]bool{}, dirs: map[string]bool{}}
	var began, previous time.Time
	for _, s := range steps {
		if s.Began {
			began = cmp.Or(began, s.At.Add(-clockLag))
			continue
		}
		if s.Passed {
			p = pending{files: map[string]bool{}, dirs: map[string]bool{}}
		}
		if len(s.RanIn) > 0 {
			p.windows = append(p.windows, window{cmp.Or(began, previous, s.At.Add(-assumedRun)), s.At})
		}
		if s.Passed || len(s.RanIn) > 0 {
			began = time.Time{}
		}
		previous, p.cleared = s.At, append(p.cleared, s.Cleared...)
		for _, dir := range s.RanIn {
			p.dirs[dir] = true
		}
		for _, path := range s.Edited {
			p.files[path] = true
		}
		for _, path := range s.Removed {
			p.files[path] = false
		}
	}
	if !began.IsZero() { // a long command may never report back
		p.windows, p.dirs[call.Dir] = append(p.windows, window{began, call.Now}), true
	}
	return p
}

// changed lists the code files that the work touched, outside the project at the root skip.
func (p pending) changed(call *hooks.Call, skip string) []string {
	found := map[string]bool{}
	for path, shouldExist := range p.files {
		project, inProject := code.ProjectOf(call, filepath.Dir(path))
		wasScratch := shouldExist && len(p.windows) > 0 && !exists(path)
		if inProject && project.Root != skip && !wasScratch && !code.IsForeign(project.Relative(path)) {
			found[path] = true
		}
	}
	scanned := map[string]bool{call.Home: true, skip: true}
	for dir := range p.dirs {
		if project, ok := code.ProjectOf(call, dir); ok && !scanned[project.Root] {
			scanned[project.Root] = true
			p.scan(project, found)
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func (p pending) scan(project code.Project, found map[string]bool) {
	const maxFiles, maxTime = 200_000, 2 * time.Second
	names, _ := project.Files(maxFiles)
	deadline := time.Now().Add(maxTime)
	for _, name := range names {
		if time.Now().After(deadline) {
			return
		}
		if !isCode(name) || code.IsForeign(name) {
			continue
		}
		if path := filepath.Join(project.Root, name); p.touched(path) {
			found[path] = true
		}
	}
}

// touched blames the work for a missing file only if a command named it. It may be long gone, or outside a sparse checkout.
func (p pending) touched(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return slices.ContainsFunc(p.cleared, func(named string) bool { return fsutil.Contains(named, path) || shell.Match(named, path) })
	}
	at := info.ModTime()
	return slices.ContainsFunc(p.windows, func(w window) bool { return !at.Before(w.from) && !at.After(w.to) })
}
