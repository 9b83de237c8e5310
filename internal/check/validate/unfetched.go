package validate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/git"
	"playbook/internal/harness"
	"playbook/internal/source"
	"playbook/internal/source/pathspec"
)

// checkUnfetched finds what this checkout has and an install by URL would lack: submodules, and files in Git LFS.
func (v *validation) checkUnfetched(p *content.Playbook) error {
	named := p.CalledPaths()
	for _, file := range p.RulesFiles() {
		named = append(named, pathspec.Pattern(file))
	}
	inLFS, err := v.filesInLFS()
	if err != nil {
		return err
	}
	reach := source.NewReach(v.links(), content.RootNames(), named...)
	for _, f := range v.files {
		if f.mode == submodule && reach.Touches(f.name) {
			failure := fault.New("is a submodule, whose files playbook does not fetch").
				Try("Commit its files to the rules repo.")
			v.broken("link", failure.In(filepath.Join(v.dir, f.name)))
		}
	}
	for _, name := range inLFS {
		isReported := slices.ContainsFunc(v.Findings, func(f harness.Finding) bool { return f.File == name })
		if isReported || !reach.Touches(name) {
			continue
		}
		level := harness.Warning
		if content.IsEssential(name) || pathspec.AnyCovers(named, name) {
			level = harness.Broken
		}
		failure := fault.New("is kept in Git LFS, whose files playbook does not fetch").
			Try("Run `git lfs untrack` on it, and commit the file itself.")
		v.add(level.Finding("lfs", failure.In(filepath.Join(v.dir, name))))
	}
	return nil
}

// links gives the target of each link that others would get. Those inside a submodule are not among them.
func (v *validation) links() map[string]string {
	links := map[string]string{}
	for _, f := range v.files {
		if target, err := os.Readlink(filepath.Join(v.dir, f.name)); err == nil {
			links[f.name] = filepath.ToSlash(target)
		}
	}
	return links
}

// filesInLFS lists the pointers, and the files that git would store as pointers.
func (v *validation) filesInLFS() ([]string, error) {
	if !slices.ContainsFunc(v.files, func(f file) bool { return f.mode != "" }) {
		return v.pointers, nil
	}
	listed, err := git.Run(v.dir, "ls-files", "-z", "--", ":(attr:filter=lfs)")
	if err != nil {
		return nil, fault.New("git cannot list the files in Git LFS: %w", err).In(v.dir).
			Try("See that `git ls-files` works there.")
	}
	return append(strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }), v.pointers...), nil
}
