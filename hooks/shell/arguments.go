package shell

import (
	"slices"
	"strings"
)

// WantsHelp reports whether the command only asks for its manual.
func (c *Command) WantsHelp() bool {
	if c.Is("echo printf") {
		return false
	}
	options := Texts(c.Args)
	if end := slices.Index(options, "--"); end >= 0 {
		return slices.Contains(options[:end], "--help")
	}
	wantsVersion := slices.Equal(options, []string{"--version"})
	wantsUsage := c.Is("gh glab playbook") && c.LastArg().Is("-h")
	return wantsVersion || wantsUsage || slices.Contains(options, "--help")
}

// Arg returns argument i, or an empty word if there is none.
func (c *Command) Arg(i int) Word {
	if i < 0 || i >= len(c.Args) {
		return Word{}
	}
	return c.Args[i]
}

// LastArg returns the last argument, or an empty word if there is none.
func (c *Command) LastArg() Word { return c.Arg(len(c.Args) - 1) }

// Operands returns the arguments that are not options, for a program whose options take no values.
func (c *Command) Operands() []Word { return ParseFlags(c.Args, "").Operands }

// HasAny reports whether any argument is, letter for letter, in a space-separated list.
func (c *Command) HasAny(list string) bool { return Index(c.Args, list) >= 0 }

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
		isCluster := len(name) <= 5 && strings.LastIndexByte(name, '-') == 0
		if isCluster && len(pattern) == 2 && strings.Contains(name[1:], pattern[1:]) {
			return true
		}
		matchesWithNext := i+1 < len(c.Args) && Match(pattern, arg.Text+"="+c.Args[i+1].Text)
		if matchesWithNext || Match(pattern, name) || Match(pattern, arg.Text) {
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
	switch {
	case c.Is("rm rmdir unlink mv tee touch truncate shred chmod chown sponge trash rimraf mkdir ed"):
		return append(files, c.Operands()...)
	case c.Is("cp ln install rsync"):
		targets := OptionValues(c.Args, "-t --target-directory")
		if len(targets) > 0 && c.Program != "rsync" {
			return append(files, targets...)
		}
		if operands := c.Operands(); len(operands) > 1 {
			return append(files, operands[len(operands)-1])
		}
	case c.Is("sed perl yq"):
		if flags := ParseFlags(c.Args, "-e --expression"); flags.Has("-i --in-place --inplace") {
			return append(files, flags.Operands...)
		}
	case c.Is("dd"):
		return append(files, c.Settings("of")...)
	case c.Is("curl wget"):
		return append(files, savedAs(c)...)
	}
	return files
}

// Appends reports whether the command opens a file with >>.
func (c *Command) Appends() bool {
	return slices.ContainsFunc(c.Redirects, func(redirect Redirect) bool { return redirect.Appends })
}

// Settings returns the value of each argument of the form name=value.
func (c *Command) Settings(name string) (values []Word) {
	for _, arg := range c.Args {
		if value, ok := strings.CutPrefix(arg.Text, name+"="); ok {
			values = append(values, arg.With(value))
		}
	}
	return values
}
