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

const (
	// File times come from a clock that lags by a tick.
	clockLag = 5 * time.Millisecond
	// assumedRun stands in for a command whose beginning was not seen.
	assumedRun = time.Minute
)

// A window is the time in which a command ran.
type window struct{ from, to time.Time }

// unverified is the work since the last check that passed.
type unverified struct {
	files   map[string]bool // true for one that was edited, false for one that was removed
	windows []window        // when commands ran that may have changed other files
	dirs    []string        // where they ran
	cleared []string        // as in step
}

func replayJournal(call *hooks.Call) unverified {
	work := unverified{files: map[string]bool{}}
	var began time.Time    // the start of the earliest command that has not ended
	var previous time.Time // the end of the last call
	for _, s := range state.Records[step](journal(call)) {
		if s.Began {
			began = cmp.Or(began, s.At.Add(-clockLag))
			continue
		}
		if s.Passed {
			work = unverified{files: map[string]bool{}}
		}
		if len(s.RanIn) > 0 {
			from := cmp.Or(began, previous, s.At.Add(-assumedRun))
			work.windows = append(work.windows, window{from, s.At})
		}
		if s.Passed || len(s.RanIn) > 0 {
			began = time.Time{}
		}
		previous = s.At
		work.dirs = append(work.dirs, s.RanIn...)
		work.cleared = append(work.cleared, s.Cleared...)
		for _, path := range s.Edited {
			work.files[path] = true
		}
		for _, path := range s.Removed {
			work.files[path] = false
		}
	}
	if !began.IsZero() { // a long command may never report back
		work.windows = append(work.windows, window{began, call.Now})
		work.dirs = append(work.dirs, call.Dir)
	}
	slices.Sort(work.dirs)
	work.dirs = slices.Compact(work.dirs)
	return work
}

// changedFiles lists the code files that the work touched, outside the project at skippedRoot.
func (u unverified) changedFiles(call *hooks.Call, skippedRoot string) []string {
	found := map[string]bool{}
	for path, wasEdited := range u.files {
		project, inProject := code.ProjectOf(call, filepath.Dir(path))
		if !inProject || project.Root == skippedRoot || code.IsForeign(project.Relative(path)) {
			continue
		}
		// A file that was written, and that a command then removed, was scratch.
		wasScratch := wasEdited && len(u.windows) > 0 && !fsutil.Exists(path)
		if !wasScratch {
			found[path] = true
		}
	}
	scanned := map[string]bool{call.Home: true, skippedRoot: true}
	for _, dir := range u.dirs {
		if project, ok := code.ProjectOf(call, dir); ok && !scanned[project.Root] {
			scanned[project.Root] = true
			u.scan(project, found)
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// scan adds to found the project's code files that a command touched.
func (u unverified) scan(project code.Project, found map[string]bool) {
	const (
		maxFiles = 200_000
		maxTime  = 2 * time.Second
	)
	names, _ := project.Files(maxFiles)
	deadline := time.Now().Add(maxTime)
	for _, name := range names {
		if time.Now().After(deadline) {
			return
		}
		if !isCode(name) || code.IsForeign(name) {
			continue
		}
		path := filepath.Join(project.Root, name)
		if u.touched(path) {
			found[path] = true
		}
	}
}

func (u unverified) touched(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		// A missing file counts only if a command named it. It may be long gone, or outside a sparse checkout.
		return slices.ContainsFunc(u.cleared, func(named string) bool {
			return fsutil.Contains(named, path) || shell.Match(named, path)
		})
	}
	at := info.ModTime()
	return slices.ContainsFunc(u.windows, func(w window) bool { return !at.Before(w.from) && !at.After(w.to) })
}
