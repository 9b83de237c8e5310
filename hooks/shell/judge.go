package shell

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
)

// patience bounds the disk and git work that all guards spend on one command line, well inside a hook's timeout.
const patience = 6 * time.Second

// overruns gives up on a long command line that has used up the patience. A slow git alone refuses nothing.
func (s *Script) overruns(isLong bool) bool {
	if isLong && time.Since(s.parsed) > patience {
		s.Commands, s.Err = nil, ErrTooLarge
	}
	return s.Err != nil
}

// Judge applies check to each command of the call, up to the first denial, and keeps one verdict per rule.
// A command line that cannot be analysed is refused, by the first guard that looks.
func Judge(call *hooks.Call, check func(*Command) *hooks.Verdict) (verdicts []hooks.Verdict) {
	script := Of(call)
	for _, cmd := range script.Commands {
		if script.overruns(len(script.Commands) > 100) {
			break
		}
		if cmd.WantsHelp() {
			continue
		}
		verdict := check(cmd)
		if verdict == nil || slices.ContainsFunc(verdicts, func(v hooks.Verdict) bool { return v.Rule == verdict.Rule && v.Decision >= verdict.Decision }) {
			continue
		}
		if verdicts = append(verdicts, *verdict); verdict.Decision == hooks.Deny {
			break
		}
	}
	if script.Err != nil && !script.refused {
		script.refused = true
		verdicts = append(verdicts, *Deny("too-complex", "Stopped because %v. Split it into smaller commands, and write large files with the file tool.", script.Err))
	}
	return verdicts
}

// Deny builds a denial.
func Deny(rule, format string, args ...any) *hooks.Verdict {
	return &hooks.Verdict{Decision: hooks.Deny, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// Ask builds a request for the user's approval.
func Ask(rule, format string, args ...any) *hooks.Verdict {
	return &hooks.Verdict{Decision: hooks.Ask, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// WantsHelp reports whether the command only asks for its manual.
func (c *Command) WantsHelp() bool {
	for i, arg := range c.Args {
		if arg.Text == "--" {
			break
		}
		if arg.Text == "--help" || arg.Text == "--version" && len(c.Args) == 1 || arg.Text == "-h" && i == len(c.Args)-1 && c.Is("gh glab playbook") {
			return !c.Is("echo printf")
		}
	}
	return false
}

// HasArgs reports whether every pattern matches an argument: words in the order given, options anywhere.
// "-f" also matches a cluster such as -rf, and "--name=value" matches with or without the equals sign.
func (c *Command) HasArgs(patterns ...string) bool {
	rest := c.Args
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "-") {
			if !c.hasOption(pattern) {
				return false
			}
			continue
		}
		i := slices.IndexFunc(rest, func(arg Word) bool { return Match(pattern, arg.Text) })
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

func (c *Command) hasOption(pattern string) bool {
	for i, arg := range c.Args {
		name, _, _ := strings.Cut(arg.Text, "=")
		inCluster := len(pattern) == 2 && len(name) <= 5 && strings.LastIndexByte(name, '-') == 0 && strings.Contains(name[1:], pattern[1:])
		if inCluster || Match(pattern, name) || Match(pattern, arg.Text) || i+1 < len(c.Args) && Match(pattern, arg.Text+"="+c.Args[i+1].Text) {
			return true
		}
	}
	return false
}

// Changes returns the files and folders that the command writes, moves or removes, as far as its arguments tell.
func (c *Command) Changes() (files []Word) {
	for _, redirect := range c.Redirects {
		if redirect.Writes {
			files = append(files, redirect.File)
		}
	}
	switch c.Program {
	case "rm", "rmdir", "unlink", "mv", "tee", "touch", "truncate", "shred", "chmod", "chown", "sponge", "trash", "rimraf", "mkdir", "ed":
		return append(files, ParseFlags(c.Args, "").Operands...)
	case "cp", "ln", "install", "rsync":
		flags := ParseFlags(c.Args, "-t --target-directory")
		if targets := flags.Values("-t --target-directory"); len(targets) > 0 && c.Program != "rsync" {
			return append(files, targets...)
		}
		return append(files, ParseFlags(c.Args, "").lastOfSeveral()...)
	case "sed", "perl", "yq":
		if flags := ParseFlags(c.Args, "-e --expression"); flags.Has("-i --in-place --inplace") {
			return append(files, flags.Operands...)
		}
	case "dd":
		return append(files, c.Settings("of")...)
	case "curl", "wget":
		return append(files, savedAs(c)...)
	}
	return files
}

func (f Flags) lastOfSeveral() []Word { return f.From(max(1, len(f.Operands)-1)) }

// Settings returns the value of each argument of the form name=value.
func (c *Command) Settings(name string) (values []Word) {
	for _, arg := range c.Args {
		if value, ok := strings.CutPrefix(arg.Text, name+"="); ok {
			values = append(values, arg.With(value))
		}
	}
	return values
}
