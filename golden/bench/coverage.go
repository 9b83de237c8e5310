package main

import (
	"path/filepath"
	"slices"
	"strings"
)

func (b *bench) noteTimed(args []string) {
	if filepath.Base(args[0]) == "playbook" {
		b.timed[args[1]] = true
		b.timed[strings.Join(args[1:min(3, len(args))], " ")] = true
	}
}

// requireEveryCommand keeps a new command from going unmeasured.
func (b *bench) requireEveryCommand() {
	w := b.newWorld("commands")
	// Only commands come with a description.
	subcommands := func(parent ...string) (names []string) {
		complete := slices.Concat([]string{b.program("playbook"), "__complete"}, parent, []string{""})
		for line := range strings.Lines(w.exec(complete...)) {
			if name, _, described := strings.Cut(line, "\t"); described && name != "help" && name != "completion" {
				names = append(names, strings.Join(append(parent, name), " "))
			}
		}
		return names
	}
	all := subcommands()
	for _, name := range subcommands() {
		all = append(all, subcommands(name)...)
	}
	if missing := slices.DeleteFunc(all, func(name string) bool { return b.timed[name] }); len(missing) > 0 {
		fail("these commands have no case: %s", strings.Join(missing, ", "))
	}
}
