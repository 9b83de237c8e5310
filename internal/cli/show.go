package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/fault"
	"playbook/internal/install"
	"playbook/internal/share/overview"
)

func init() { commands = append(commands, newShowCommand) }

func newShowCommand(a *app) *cobra.Command {
	var o runOptions
	var asPage bool
	cmd := &cobra.Command{
		Use:     "show [PROFILE]",
		Short:   "Print the composed rules, or an overview of the repo as a web page",
		GroupID: groupInspect,
		Long: `Print the rules as an agent gets them, overlays included, from the installed rules repo or else the starter.
--html prints one self-contained page of the whole repo instead, with no overlay in it.
It changes nothing, and fetches only a URL that you name.`,
		Example: `  playbook show
  playbook show personal --from starter
  playbook show --html --from . > overview.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !asPage {
				return a.look(o.request("", cmd, args), a.showRules)
			}
			if a.json || isTerminal(a.out) || len(args) > 0 && strings.HasSuffix(args[0], ".html") {
				return fault.New("--html prints a web page on standard output").Try("Send it to a file: playbook show --html > overview.html")
			}
			return a.look(o.request("", cmd, args), a.showPage)
		},
	}
	cmd.Flags().BoolVar(&asPage, "html", false, "print an interactive overview as one web page")
	o.addLookFlags(cmd)
	o.addProfileArgument(a, cmd)
	return cmd
}

func (a *app) showRules(view *install.View) error {
	p, err := view.Compose()
	if err != nil {
		return err
	}
	return a.report(struct {
		Profile string `json:"profile"`
		Rules   string `json:"rules"`
	}{p.Profile, p.Rules}, func(w io.Writer) {
		if isTerminal(a.out) {
			p.Rules = printable(p.Rules)
		}
		fmt.Fprint(w, p.Rules)
	})
}

func (a *app) showPage(view *install.View) error {
	page, err := overview.Build(view.Name(), view.Profile, view.ComposeShared)
	if err != nil {
		return err
	}
	for _, file := range append(view.Overlays(), page.LeftOut...) {
		fmt.Fprintln(a.messages, "Left out, as private:", oneLine(a.machine.Tilde(file)))
	}
	for _, what := range page.Masked {
		fmt.Fprintln(a.messages, "Masked a credential in:", oneLine(what))
	}
	return page.Write(a.out)
}
