// Package cli has the commands and their output. The packages that it calls make the decisions.
//
// A command has options, which its flags fill; a constructor, newXCommand, with its help and flags; and a run function,
// runX, which does the work through another package and prints the result.
package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"playbook/adapters"
	"playbook/internal/fault"
	"playbook/internal/machine"
)

const (
	exitFound   = 1
	exitTrouble = 2
)

// errFound ends a check that found something and has already reported it.
var errFound = errors.New("a check found something")

// commands holds the constructors, and a packaging build adds one. The help sorts them by group and name.
var commands = []func(*app) *cobra.Command{
	newInstallCommand, newSyncCommand, newDiffCommand, newUninstallCommand, newAutomationCommand,
	newBackupsCommand, newRestoreCommand,
	newStatusCommand, newDoctorCommand, newListCommand, newShowCommand,
	newGuardCommand, newHookCommand, newStatsCommand, newAuditCommand,
	newInitCommand, newValidateCommand, newSchemaCommand, newAdoptCommand, newExportCommand,
	newVersionCommand,
}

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
	m, noHome := machine.New(os.Getenv)
	a := &app{release: release, machine: m, adapters: adapters.All(), in: os.Stdin, out: os.Stdout, messages: os.Stderr}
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
	var showVersion bool
	root := &cobra.Command{
		Use:           "playbook",
		Short:         "Install one repo of rules, skills and hooks into your coding agents",
		Annotations:   map[string]string{worksWithoutHome: "yes"},
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if showVersion {
				return a.runVersion()
			}
			return cmd.Help()
		},
	}
	root.SetOut(a.out)
	root.SetErr(a.messages)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fault.From(err).Try("See `%s --help`.", cmd.CommandPath())
	})
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	root.Flags().BoolVar(&showVersion, "version", false, "print the version") // cobra's own would ignore --json
	root.AddGroup(
		&cobra.Group{ID: groupInstall, Title: "Install:"},
		&cobra.Group{ID: groupInspect, Title: "Inspect:"},
		&cobra.Group{ID: groupGuard, Title: "Guards and feedback:"},
		&cobra.Group{ID: groupAuthor, Title: "Write rules:"},
	)
	for _, newCommand := range commands {
		root.AddCommand(newCommand(a))
	}
	root.Args = suggestCommand(root)
	explainArgs(root)
	return root
}

// suggestCommand answers a mistyped command with the nearest one.
func suggestCommand(root *cobra.Command) cobra.PositionalArgs {
	var names []string
	for _, child := range root.Commands() {
		names = append(names, child.Name())
	}
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		nearest := fault.Nearest(args[0], names)
		return fault.New("unknown command %q", args[0]).Try("Did you mean `playbook %s`?", nearest)
	}
}

// explainArgs adds a hint to each command's complaint about its arguments.
func explainArgs(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		explainArgs(child)
	}
	if !cmd.Runnable() { // Cobra would not check its arguments.
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	check := cmd.Args
	if check == nil {
		return
	}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		err := check(cmd, args)
		if err != nil && fault.From(err).Hint == "" {
			return fault.From(err).Try("The form is `%s`. See `%s --help`.", cmd.UseLine(), cmd.CommandPath())
		}
		return err
	}
}
