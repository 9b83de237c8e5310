// Package cli has the commands and their output. The packages that it calls make the decisions.
package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/apply"
	"playbook/internal/fault"
	"playbook/internal/machine"
)

const (
	exitFound   = 1
	exitTrouble = 2
)

// errFound ends a check that found something and has already reported it.
var errFound = errors.New("a check found something")

// commands holds a constructor from each command's file.
var commands []func(*app) *cobra.Command

// The groups of the help text.
const (
	groupInstall = "install"
	groupInspect = "inspect"
	groupGuard   = "guard"
	groupAuthor  = "author"
)

// worksWithoutHome annotates a command that reads nothing of the user's.
const worksWithoutHome = "works-without-home"

// Run carries out a command line and returns the exit status. release is the version of a packaged build, or "".
func Run(release string, args []string) int {
	a := &app{release: release, in: os.Stdin, out: os.Stdout, messages: os.Stderr}
	var noHome error
	a.machine, noHome = machine.New(os.Getenv)
	root := newRoot(a)
	root.SetArgs(args)
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Annotations[worksWithoutHome] != "" {
			return nil
		}
		return noHome
	}
	err := root.Execute()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return exitFound
	}
	a.reportError(err)
	return exitTrouble
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "playbook",
		Short:         "Install one repo of rules, skills and hooks into your coding agents",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.out)
	root.SetErr(a.messages)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fault.From(err).Try("See `%s --help`.", cmd.CommandPath())
	})
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	addVersionFlag(a, root)
	root.AddGroup(
		&cobra.Group{ID: groupInstall, Title: "Install:"},
		&cobra.Group{ID: groupInspect, Title: "Inspect:"},
		&cobra.Group{ID: groupGuard, Title: "Guards and feedback:"},
		&cobra.Group{ID: groupAuthor, Title: "Write rules:"},
	)
	for _, build := range commands {
		root.AddCommand(build(a))
	}
	explainArgs(root)
	return root
}

// explainArgs gives a mistyped command or a wrong number of arguments its way out.
func explainArgs(cmd *cobra.Command) {
	var names []string
	for _, child := range cmd.Commands() {
		explainArgs(child)
		names = append(names, child.Name())
	}
	check := cmd.Args
	if !cmd.Runnable() {
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if check == nil && names != nil {
		check = func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return fault.New("unknown command %q", args[0]).Try("Did you mean `%s %s`?", cmd.CommandPath(), fault.Nearest(args[0], names))
		}
	}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if check == nil {
			return nil
		}
		err := check(cmd, args)
		if err != nil && fault.From(err).Hint == "" {
			return fault.From(err).Try("The form is `%s`. See `%s --help`.", cmd.UseLine(), cmd.CommandPath())
		}
		return err
	}
}

func (a *app) reportError(err error) {
	failure := *fault.From(err)
	failure.File = a.machine.Tilde(failure.File)
	fmt.Fprintln(a.messages, "playbook:", printable(failure.Error()))
	if _, partial := errors.AsType[*apply.PartialError](err); a.writing && !partial {
		failure.Hint = strings.TrimSpace(failure.Hint + " Nothing was changed.")
	}
	if failure.Hint != "" {
		fmt.Fprintln(a.messages, "hint:", printable(failure.Hint))
	}
}
