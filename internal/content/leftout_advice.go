package content

import (
	"fmt"
	"path/filepath"
	"strings"

	"playbook/internal/fault"
)

// A notice names one group of files that are not installed.
type notice struct{ text, advice string }

func (n notice) line() string { return n.text + "; " + n.advice }

func (p *Playbook) notices() (notices []notice) {
	groups := groupBy(p.leftOut, func(f leftOutFile) string { return f.kind.one + "/" + f.ownFolder() })
	for _, group := range groups {
		advice := group[0].kind.advice
		if folder := group[0].ownFolder(); folder != "" {
			advice = fmt.Sprintf("if %s/ is for work on this repo, put an empty playbook.toml beside it; otherwise %s",
				folder, advice)
		}
		notices = append(notices, notice{text: "not installed: " + describe(group), advice: advice})
	}
	return notices
}

// ownFolder is the hidden folder at the top that holds the file, such as .claude, or "".
// A plugin's manifest is no such file, since it is meant for others.
func (f leftOutFile) ownFolder() string {
	top, _, inFolder := strings.Cut(f.path, "/")
	if !inFolder || !isHidden(top) || strings.HasSuffix(top, "-plugin") {
		return ""
	}
	return top
}

// AdvisedWarnings gives each of Warnings one piece of advice, apart from its text, with paths from the repo's top.
func (p *Playbook) AdvisedWarnings() (warnings []*fault.Error) {
	known := map[string]notice{}
	for _, n := range p.notices() {
		known[n.line()] = n
	}
	for _, line := range p.Warnings {
		n, ok := known[line]
		if !ok {
			n.text = strings.ReplaceAll(line, p.Dir+string(filepath.Separator), "")
			n.advice = "correct it, or remove it"
		}
		sentence := strings.ToUpper(n.advice[:1]) + n.advice[1:] + "."
		warnings = append(warnings, fault.New("%s", n.text).Try("%s", sentence))
	}
	return warnings
}
