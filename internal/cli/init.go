package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"playbook"
	"playbook/adapters"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
	"playbook/internal/install"
)

// initReport is the result of init.
type initReport struct {
	Dir     string     `json:"dir"`
	Files   []string   `json:"files"`
	Copied  []homeItem `json:"copied"`
	LeftOut []homeItem `json:"left_out"`
	Notes   []string   `json:"notes"`
	Install string     `json:"install"` // the command that installs the new repo
}

// homeItem is something of the user's that --from-home found.
type homeItem struct {
	Harness string `json:"harness"`
	What    string `json:"what"`
	Path    string `json:"path"`
	Reason  string `json:"reason,omitempty"`
}

func newInitCommand(a *app) *cobra.Command {
	var fromHome bool
	cmd := &cobra.Command{
		Use:     "init DIR",
		Short:   "Make a rules repo of your own",
		GroupID: groupAuthor,
		Long: `Make a new rules repo in DIR from the starter, with private overlays git-ignored.
With --from-home it is made from the rules, skills, subagents, hooks and variables that you have now, less credentials.
DIR is new or empty; a fresh clone with a README or a licence will do. Nothing else is changed, and nothing is installed.`,
		Example: `  playbook init ~/src/rules
  playbook init ~/src/rules --from-home`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.initRepo(a.machine.Abs(args[0]), fromHome) },
	}
	cmd.Flags().BoolVar(&fromHome, "from-home", false, "start from what your agents have now, not from the starter")
	return cmd
}

func (a *app) initRepo(dir string, fromHome bool) error {
	installer := install.Installer{Scope: harness.ForUser(a.machine), Adapters: adapters.All()}
	a.writing = true
	made, err := installer.Home().Init(dir, playbook.Starter(), fromHome)
	if err != nil {
		return err
	}
	a.writing = false
	result := &initReport{
		Dir:     dir,
		Files:   made.Files,
		Copied:  homeItems(made.Copied),
		LeftOut: homeItems(made.Left),
		Notes:   append([]string{}, made.Notes...),
		Install: made.Install,
	}
	if _, inGit := git.Find(fsutil.Real(dir)); !inGit {
		if err := git.Init(dir); err != nil {
			note := "It is no git repository yet, since `git init` failed: " + err.Error()
			result.Notes = append(result.Notes, oneLine(note))
		}
		fsutil.HandOver(filepath.Join(dir, ".git"))
	}
	return a.report(result, func(w io.Writer) { a.printInit(w, result, fromHome) })
}

func (a *app) printInit(w io.Writer, result *initReport, fromHome bool) {
	origin := "the starter"
	advice := "Edit AGENTS.md and the profiles, and commit. Then install it:"
	if fromHome {
		origin = "your home folder"
		advice = "Look it over and commit. This installs it in place of the originals, which uninstall puts back:"
	}
	fmt.Fprintf(w, "Made a rules repo in %s from %s.\n", oneLine(a.machine.Tilde(result.Dir)), origin)
	a.printSection(w, "Copied", a.itemLines(result.Copied))
	a.printSection(w, "Left where it is", a.itemLines(result.LeftOut))
	a.printSection(w, "Notes", result.Notes)
	a.printSection(w, "Next", []string{advice, oneLine(result.Install)})
}

func homeItems(userItems []harness.UserItem) []homeItem {
	items := []homeItem{}
	for _, b := range userItems {
		items = append(items, homeItem{b.Owner, b.Label, b.Path, b.WhyNotCopied})
	}
	return items
}

func (a *app) itemLines(items []homeItem) (lines []string) {
	for _, item := range items {
		line := a.machine.Tilde(item.Path) + ": " + item.What
		if item.Reason != "" {
			line += " (" + item.Reason + ")"
		}
		lines = append(lines, oneLine(line))
	}
	return slices.Compact(lines)
}
