package scaffold

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// HomeProfile is the one profile of a repo that is made from a home folder.
const HomeProfile = "personal"

// Move is a rules repo made from the user's belongings.
type Move struct {
	Repo    Repo
	Carried []harness.Belonging
	Left    []harness.Belonging // each with the reason in Stays
	Flags   []string            // that the install needs

	machine   machine.Machine
	survey    *survey
	originals Originals
	rules     []harness.Belonging
	env       map[string]string
	hooks     map[string]*hook
	first     map[string]harness.Belonging // of each skill, subagent and variable
}

// FromHome makes a repo of the belongings. Rules and variables may be private, so they go in the overlay.
func FromHome(m machine.Machine, starter fs.FS, belongings []harness.Belonging) (*Move, error) {
	survey := newSurvey(m, belongings)
	move := carryAll(survey)
	for survey.keepDependants(move.Left) {
		move = carryAll(survey)
	}
	template, err := FromStarter(starter)
	if err != nil {
		return nil, err
	}
	const profile = "profiles/" + HomeProfile
	const caches = "# Python writes these beside the scripts that it imports\n__pycache__/\n"
	move.Repo[".gitignore"] = fsutil.NewFile(slices.Concat(template[".gitignore"].Content, []byte(caches)), 0o666)
	move.Repo["playbook.toml"] = template["playbook.toml"]
	move.Repo["AGENTS.md"], move.Repo[profile+".md"] = fsutil.NewFile(nil, 0o666), fsutil.NewFile(nil, 0o666)
	move.Repo[profile+".local.md"] = fsutil.NewFile([]byte(joinRules(m, move.rules)), 0o600)
	if len(move.hooks) > 0 {
		text, err := toml.Marshal(map[string]map[string]*hook{"hooks": move.hooks})
		if err != nil {
			return nil, err
		}
		move.Repo["playbook.toml"] = fsutil.NewFile(slices.Concat(template["playbook.toml"].Content, []byte(strings.TrimPrefix(string(text), "[hooks]"))), 0o666)
	}
	overlay, err := toml.Marshal(map[string]map[string]string{"env": move.env})
	if err != nil {
		return nil, err
	}
	move.Repo[profile+".local.toml"] = fsutil.NewFile(overlay, 0o600)
	originals, err := toml.Marshal(move.originals)
	if err != nil {
		return nil, err
	}
	move.Repo[OriginalsFile] = fsutil.NewFile(originals, 0o600)
	return move, nil
}

// carryAll carries each belonging that has no reason to stay so far.
func carryAll(s *survey) *Move {
	move := &Move{
		Repo:      Repo{},
		machine:   s.machine,
		survey:    s,
		originals: Originals{Profile: HomeProfile},
		env:       map[string]string{},
		hooks:     map[string]*hook{},
		first:     map[string]harness.Belonging{},
	}
	for _, b := range s.belongings {
		if b.Stays == "" {
			b.Name, b.Stays = move.carry(b)
		}
		if b.Stays != "" {
			move.Left = append(move.Left, b)
			continue
		}
		move.Carried = append(move.Carried, b)
		path := s.machine.Tilde(b.Path)
		original := Original{Harness: b.Owner, Path: path, What: b.Label, Name: b.Name, Digest: b.Digest}
		move.originals.Items = append(move.originals.Items, original)
		if b.Flag != "" && !slices.Contains(move.Flags, b.Flag) {
			move.Flags = append(move.Flags, b.Flag)
		}
	}
	return move
}

// carry puts a belonging in the repo and returns its name there, or says why it stays.
func (m *Move) carry(b harness.Belonging) (name, stays string) {
	switch b.Part {
	case claim.Rules:
		m.rules = append(m.rules, b)
		return "", ""
	case claim.Hooks:
		return m.carryHook(b)
	}
	// A subagent may clash by the name that it declares, or by its file's.
	keys := []string{b.Label, string(b.Part) + "/" + b.Name}
	for _, key := range keys {
		if first, taken := m.first[key]; taken && first.Label == b.Label && first.Text == b.Text && (b.Part != claim.Skills || first.Digest == b.Digest) {
			return first.Name, ""
		} else if taken {
			return "", "the repo has another of that name, from " + m.machine.Tilde(first.Path)
		}
	}
	m.first[keys[0]], m.first[keys[1]] = b, b
	switch b.Part {
	case claim.Skills:
		m.Repo["skills/"+b.Name] = b.Node
	case claim.Agents:
		m.Repo["agents/"+b.Name+".md"] = b.Node
	default:
		m.env[b.Name] = b.Text
	}
	return b.Name, ""
}
