package main

import (
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"playbook"
	"playbook/hooks/repo"
	"playbook/internal/compose"
	"playbook/internal/disk"
	"playbook/internal/scaffold"
)

func init() { commands = append(commands, newInitCommand) }

// initReport is the result of init.
type initReport struct {
	Dir     string   `json:"dir"`
	Files   []string `json:"files"`
	Notes   []string `json:"notes"`
	Install string   `json:"install"` // the command that installs the new repo
}

func newInitCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init DIR",
		Short:   "Make a rules repo of your own",
		GroupID: groupAuthor,
		Long: `Make a new rules repo in DIR from the starter, with private overlays git-ignored.
DIR is new or empty; a fresh clone with a README or a licence will do. Nothing is installed.`,
		Example: `  playbook init ~/src/rules`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.initRepo(a.machine.Abs(args[0])) },
	}
	return cmd
}

func (a *app) initRepo(dir string) error {
	a.writing = true
	if err := scaffold.CheckVacant(dir); err != nil {
		return err
	}
	files, err := scaffold.FromStarter(playbook.Starter())
	if err != nil {
		return err
	}
	if err := files.Write(dir); err != nil {
		return err
	}
	a.writing = false
	result := initReport{Dir: dir, Files: compose.Names(files), Notes: []string{}, Install: "playbook install work --from " + a.machine.Shell(dir)}
	if _, inGit := repo.Find(disk.Real(dir)); !inGit {
		if output, err := exec.Command("git", "init", "--quiet", dir).CombinedOutput(); err != nil {
			result.Notes = append(result.Notes, oneLine(strings.TrimSpace(fmt.Sprintf("It is no git repository yet, since `git init` failed: %v %s", err, output))))
		}
	}
	return a.report(result, func(w io.Writer) {
		fmt.Fprintf(w, "Made a rules repo in %s from the starter.\n", oneLine(a.machine.Tilde(dir)))
		a.printSection(w, "Notes", result.Notes)
		a.printSection(w, "Next", []string{"Edit AGENTS.md and the profiles, and commit. Then install it:", oneLine(result.Install)})
	})
}
