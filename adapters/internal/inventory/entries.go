package inventory

import (
	"os"
	"path/filepath"
	"strings"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// Skills adds each skill in the folders that the harness reads.
func Skills(v *harness.Inventory, row target.Skills) {
	installDir := row.Dir.At(v.Location)
	for _, folder := range append([]target.Path{row.Dir}, row.Rivals...) {
		dir := folder.At(v.Location)
		entries, _ := os.ReadDir(dir) // No folder, no skills.
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if !fsutil.Exists(filepath.Join(path, "SKILL.md")) || !isUsers(v, path) {
				continue
			}
			b := harness.UserItem{Path: path, Name: entry.Name(), SetAside: whole(path), InstalledElsewhere: dir != installDir}
			b.Node, b.WhyNotCopied = content.Portable(path)
			b.Digest = b.Node.Fingerprint()
			v.Add(claim.Skills, "skill "+b.Name, b)
		}
	}
}

// AgentReader gives one of the user's subagents as a rules repo would hold it, and says why it cannot go there, if so.
// The agent has no name if the harness passes over the file.
type AgentReader func(path string, text []byte) (agent content.Agent, markdown []byte, whyNot string)

// Agents adds each subagent.
func Agents(v *harness.Inventory, row target.Agents, read AgentReader) {
	for _, path := range row.Files(v.Location) {
		if !isUsers(v, path) {
			continue
		}
		b := harness.UserItem{Path: path, Name: strings.TrimSuffix(filepath.Base(path), row.Extension)}
		text, err := content.ReadText(path) // It has to fit a rules repo.
		if err != nil {
			b.WhyNotCopied = fault.From(err).Err.Error()
			v.Add(claim.Agents, "subagent "+b.Name, b)
			continue
		}
		agent, markdown, whyNot := read(path, text)
		if agent.Name == "" {
			continue
		}
		b.SetAside = whole(path)
		b.InstalledElsewhere = filepath.Dir(path) != row.Dir.At(v.Location)
		b.Node = fsutil.NewFile(markdown, 0o666)
		b.Digest = b.Node.Fingerprint()
		b.Text = fsutil.Hash(edit.Encode([]any{agent.Description, agent.Body, agent.ReadOnly()}))
		b.WhyNotCopied = whyNot
		if whyNot == "" {
			_, b.WhyNotCopied = content.Portable(path)
		}
		v.Add(claim.Agents, "subagent "+agent.Name, b)
	}
}

// isUsers reports whether a file or folder is one that the user has put there, and that the harness would load.
func isUsers(v *harness.Inventory, path string) bool {
	if !v.Wants(path) || strings.HasPrefix(filepath.Base(path), ".") || !fsutil.Exists(path) {
		return false
	}
	linked, _ := os.Readlink(path)
	if fsutil.Contains(string(v.Machine.Own), linked) {
		return false
	}
	node, _ := fsutil.Load(path) // One that cannot be read is reported as the user's.
	return !v.Installed(claim.Slot{Kind: claim.Entry, Path: path}, node.Fingerprint())
}

// whole sets aside all of a file or folder.
func whole(path string) []claim.SetAside {
	return []claim.SetAside{{Slot: claim.Slot{Kind: claim.Entry, Path: path}}}
}
