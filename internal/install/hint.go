package install

import (
	"cmp"
	"errors"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/source"
)

// addChoicesToHint completes the install command that a failed run's hint quotes. The run's choices were not
// remembered, so without them the command would install the earlier source, or the starter. For example:
//
//	playbook install work --from ~/rules                        is the run that failed
//	`playbook install --force`                                  is what the hint quotes
//	`playbook install work --force --from "$HOME/rules"`        is what it quotes afterwards
func (r *runner) addChoicesToHint(err error) {
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return
	}
	const opening = "`playbook install"
	before, rest, quotesInstall := strings.Cut(failure.Hint, opening)
	arguments, after, _ := strings.Cut(rest, "`")
	if quotesInstall && !strings.Contains(arguments, "--from") {
		failure.Hint = before + opening + r.withChoices(arguments) + "`" + after
	}
}

// withChoices adds what the request named to a command's arguments, each of which has a space before it.
func (r *runner) withChoices(arguments string) string {
	request := r.request
	spec := r.Choices.Source
	hasProfile := arguments != "" && !strings.HasPrefix(arguments, " -")
	if request.Profile != nil && !hasProfile {
		arguments = " " + *request.Profile + arguments
	}
	// A hint that ends in a flag leaves its value to the user, so that flag has to stay last.
	arguments, wantsRef := strings.CutSuffix(arguments, " --ref")
	if request.From != nil && r.Choices.Installed() {
		arguments += " --from " + r.scope.Machine.Shell(cmp.Or(spec.Location, string(source.Starter)))
	}
	if request.Ref != nil && spec.Ref != "" && !wantsRef {
		arguments += " --ref " + r.scope.Machine.Shell(spec.Ref)
	}
	if request.Harnesses != nil {
		arguments += listFlag("--harness", r.Choices.Harnesses)
	}
	arguments += listFlag("--only", request.Only) + listFlag("--skip", request.Skip)
	if !strings.Contains(arguments, r.scope.Flag()) {
		arguments += r.scope.Flag()
	}
	if wantsRef {
		arguments += " --ref"
	}
	return arguments
}

func listFlag(flag string, names []string) string {
	if names == nil {
		return ""
	}
	return " " + flag + " " + strings.ReplaceAll(strings.Join(names, ","), " ", "")
}
