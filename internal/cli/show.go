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

type showOptions struct {
	runOptions
	asPage bool
}

func newShowCommand(a *app) *cobra.Command {
	var o showOptions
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
		RunE: func(cmd *cobra.Command, args []string) error { return a.runShow(&o, o.request("", cmd, args)) },
	}
	cmd.Flags().BoolVar(&o.asPage, "html", false, "print an interactive overview as one web page")
	o.addLookFlags(cmd)
	o.addProfileArgument(a, cmd)
	return cmd
}

func (a *app) runShow(o *showOptions, request install.Request) error {
	if !o.asPage {
		return a.openRepo(request, a.showRules)
	}
	namesFile := request.Profile != nil && strings.HasSuffix(*request.Profile, ".html")
	if a.json || isTerminal(a.out) || namesFile {
		return fault.New("--html prints a web page on standard output").
			Try("Send it to a file: playbook show --html > overview.html")
	}
	return a.openRepo(request, a.showPage)
}

func (a *app) showRules(view *install.View) error {
	p, err := view.Compose()
	if err != nil {
		return err
	}
	result := struct {
		Profile string `json:"profile"`
		Rules   string `json:"rules"`
	}{p.Profile, p.Rules}
	return a.report(result, func(w io.Writer) {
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
