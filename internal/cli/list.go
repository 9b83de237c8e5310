package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/check/doctor"
	"playbook/internal/content/catalog"
	"playbook/internal/install"
	"playbook/internal/source"
)

const (
	listWidth    = 100
	listNameRoom = 28
)

func init() { commands = append(commands, newListCommand) }

type listing struct {
	Source    source.Spec    `json:"source"`
	Commit    string         `json:"commit,omitempty"`
	Profile   string         `json:"profile"`
	Installed bool           `json:"installed"` // otherwise an item is active if an install would take it
	Profiles  []string       `json:"profiles"`
	Items     []catalog.Item `json:"items"`

	// Skipped names what looks like content and cannot be installed.
	Skipped []string `json:"skipped,omitempty"`

	pending bool // a sync would add something
}

func newListCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "list [PROFILE]",
		Short:   "List the profiles, skills, subagents, hooks, guards and instincts, and which are active",
		GroupID: groupInspect,
		Long:    "List what the installed rules repo holds, or else the starter. It changes nothing, and fetches only a URL that you name.",
		Example: `  playbook list
  playbook list work --from github:acme/rules`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.look(o.request("", cmd, args), a.list)
		},
	}
	o.addLookFlags(cmd)
	o.addProfileArgument(a, cmd)
	return cmd
}

func (a *app) list(view *install.View) error {
	p, err := view.Compose()
	if err != nil {
		return err
	}
	l := listing{Source: view.Source, Commit: view.Commit, Profile: p.Profile, Installed: view.Receipt != nil, Profiles: orEmpty(p.Profiles)}
	for _, text := range p.Skipped() {
		l.Skipped = append(l.Skipped, oneLine(text))
	}
	if l.Items, err = catalog.Items(p); err != nil {
		return err
	}
	if l.Installed {
		scheduled, err := a.automations().Added()
		if err != nil {
			return err
		}
		install, err := a.pipeline(false)
		if err != nil {
			return err
		}
		status := doctor.Look(install)
		catalog.Narrow(l.Items, status.Present(), a.guards().Statuses(), scheduled)
		l.pending = status.SyncAdds()
	}
	return a.report(l, func(w io.Writer) { a.printListing(w, l) })
}

func (a *app) printListing(w io.Writer, l listing) {
	state := map[bool]string{true: "Installed:", false: "Not installed:"}[l.Installed]
	fmt.Fprintf(w, "%s %s.\n", state, describeInstall(a.machine, l.Profile, l.Source, l.Commit))
	width := 0
	for _, item := range l.Items {
		width = min(max(width, len(item.Name)), listNameRoom)
	}
	line := func(active bool, name, text string) string {
		mark := a.paint(green, "on ")
		if !active {
			mark = a.paint(yellow, "off")
		}
		rest := []rune(printable(fmt.Sprintf("%-*s  %s", width, oneLine(name), strings.Join(strings.Fields(text), " "))))
		if room := max(listWidth-len("  off  "), len(name)+1); len(rest) > room {
			rest = append(rest[:room-1], '…')
		}
		return mark + "  " + strings.TrimSpace(string(rest))
	}
	var lines []string
	for _, profile := range l.Profiles {
		lines = append(lines, line(profile == l.Profile, profile, ""))
	}
	a.printSection(w, "Profiles", lines)
	for _, kind := range catalog.Kinds() {
		lines = nil
		for _, item := range l.Items {
			if item.Kind == kind {
				lines = append(lines, line(item.Active, item.Name, cmp.Or(item.Why, item.Summary)))
			}
		}
		a.printSection(w, kind.Title(), lines)
	}
	a.printSection(w, "Skipped", l.Skipped)
	if l.pending && slices.ContainsFunc(l.Items, func(item catalog.Item) bool { return item.Why == catalog.NotInstalled }) {
		fmt.Fprintln(w, "\n`playbook sync` would add some of what is not installed; `playbook status` says which.")
	}
}
