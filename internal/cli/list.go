package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/check/catalog"
	"playbook/internal/check/doctor"
	"playbook/internal/content"
	"playbook/internal/install"
	"playbook/internal/source"
)

const (
	listWidth    = 100
	listNameRoom = 28
)

type listing struct {
	Source    source.Spec     `json:"source"`
	Commit    string          `json:"commit,omitempty"`
	Profile   string          `json:"profile"`
	Installed bool            `json:"installed"` // otherwise an item is active if an install would take it
	Profiles  []string        `json:"profiles"`
	Items     []catalog.Entry `json:"items"`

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
			return a.openRepo(o.request("", cmd, args), a.list)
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
	l := listing{
		Source:    view.Source,
		Commit:    view.Commit,
		Profile:   p.Profile,
		Installed: view.Receipt != nil,
		Profiles:  orEmpty(p.Profiles),
	}
	for _, text := range p.Skipped() {
		l.Skipped = append(l.Skipped, oneLine(text))
	}
	var state *catalog.Install
	if l.Installed {
		scheduled, err := a.automations().Added()
		if err != nil {
			return err
		}
		installer, err := a.installer(false)
		if err != nil {
			return err
		}
		status := doctor.ReadStatus(installer)
		state = &catalog.Install{Present: status.Present(), Switches: a.guards().Statuses(), Scheduled: scheduled}
		l.pending = status.SyncAdds()
	}
	l.Items, err = catalog.Entries(p, state)
	if err != nil {
		return err
	}
	return a.report(l, func(w io.Writer) { a.printListing(w, l) })
}

func (a *app) printListing(w io.Writer, l listing) {
	state := "Not installed:"
	if l.Installed {
		state = "Installed:"
	}
	fmt.Fprintf(w, "%s %s.\n", state, describeInstall(a.machine, l.Profile, l.Source, l.Commit))
	width := 0
	for _, item := range l.Items {
		width = min(max(width, len(item.Name)), listNameRoom)
	}
	var profiles []string
	for _, profile := range l.Profiles {
		profiles = append(profiles, a.listLine(profile == l.Profile, profile, width, ""))
	}
	a.printSection(w, "Profiles", profiles)
	linesOf := map[string][]string{} // by kind
	for _, item := range l.Items {
		line := a.listLine(item.Active, item.Name, width, cmp.Or(item.Why, item.Summary))
		linesOf[item.Kind] = append(linesOf[item.Kind], line)
	}
	for _, kind := range content.Kinds() {
		a.printSection(w, kind.Title, linesOf[kind.Name])
	}
	a.printSection(w, "Skipped", l.Skipped)
	notInstalled := func(item catalog.Entry) bool { return item.Why == catalog.NotInstalled }
	if l.pending && slices.ContainsFunc(l.Items, notInstalled) {
		fmt.Fprintln(w, "\n`playbook sync` would add some of what is not installed; `playbook status` says which.")
	}
}

// listLine pads a name to width, and cuts the text after it to fit the line.
func (a *app) listLine(active bool, name string, width int, text string) string {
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
