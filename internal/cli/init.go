package cli

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"playbook"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
	"playbook/internal/migrate/scaffold"
)

func init() { commands = append(commands, newInitCommand) }

// initReport is the result of init.
type initReport struct {
	Dir     string     `json:"dir"`
	Files   []string   `json:"files"`
	Copied  []homeItem `json:"copied"`
	LeftOut []homeItem `json:"left_out"`
	Notes   []string   `json:"notes"`
	Install string     `json:"install"` // the command that installs the new repo

	origin, advice string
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
	a.writing = true
	if err := scaffold.CheckVacant(dir); err != nil {
		return err
	}
	result, build := &initReport{Dir: dir, Copied: []homeItem{}, LeftOut: []homeItem{}, Notes: []string{}}, a.repoFromStarter
	if fromHome {
		build = a.repoFromHome
	}
	files, err := build(result)
	if err != nil {
		return err
	}
	if err := files.Write(dir); err != nil {
		return err
	}
	a.writing, result.Files = false, content.Names(files)
	if _, inGit := git.Find(fsutil.Real(dir)); !inGit {
		if output, err := exec.Command("git", "init", "--quiet", dir).CombinedOutput(); err != nil {
			result.Notes = append(result.Notes, oneLine(strings.TrimSpace(fmt.Sprintf("It is no git repository yet, since `git init` failed: %v %s", err, output))))
		}
		fsutil.HandOver(filepath.Join(dir, ".git"))
	}
	return a.report(result, func(w io.Writer) {
		fmt.Fprintf(w, "Made a rules repo in %s from %s.\n", oneLine(a.machine.Tilde(dir)), result.origin)
		a.printSection(w, "Copied", a.itemLines(result.Copied))
		a.printSection(w, "Left where it is", a.itemLines(result.LeftOut))
		a.printSection(w, "Notes", result.Notes)
		a.printSection(w, "Next", []string{result.advice, oneLine(result.Install)})
	})
}

func (a *app) repoFromStarter(result *initReport) (scaffold.Repo, error) {
	result.origin, result.advice = "the starter", "Edit AGENTS.md and the profiles, and commit. Then install it:"
	result.Install = "playbook install work --from " + a.machine.Shell(result.Dir)
	return scaffold.FromStarter(playbook.Starter())
}

func (a *app) repoFromHome(result *initReport) (scaffold.Repo, error) {
	p, err := a.pipeline(false)
	if err != nil {
		return nil, err
	}
	belongings, found, err := p.Home()
	if err != nil {
		return nil, err
	}
	move, err := scaffold.FromHome(a.machine, p.Starter, belongings)
	if err != nil {
		return nil, err
	}
	result.origin, result.Copied, result.LeftOut = "your home folder", homeItems(move.Carried), homeItems(move.Left)
	result.Notes = append(result.Notes, "Rules and variables are in profiles/"+scaffold.HomeProfile+
		".local.md and .local.toml, which git ignores. Move what you want to share to AGENTS.md and playbook.toml.")
	for _, tool := range found.Tools() {
		result.Notes = append(result.Notes, "What "+tool+" installed was not copied, and --take-over sets it aside too.")
	}
	result.advice = "Look it over and commit. This installs it in place of the originals, which uninstall puts back:"
	install := []string{"playbook install", scaffold.HomeProfile, "--from", a.machine.Shell(result.Dir), "--take-over"}
	for _, flag := range move.Flags {
		install = append(install, "--"+flag)
	}
	result.Install = strings.Join(install, " ")
	return move.Repo, nil
}

func homeItems(belongings []harness.Belonging) []homeItem {
	items := []homeItem{}
	for _, b := range belongings {
		items = append(items, homeItem{b.Owner, b.Label, b.Path, b.Stays})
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
