package plan_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"playbook/internal/apply"
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// home is a temporary folder that plans are made for and applied to.
type home struct {
	*testing.T
	dir    string
	own    machine.Folder
	store  receipt.Store
	places []claim.Place
}

func newHome(t *testing.T) *home {
	dir := fsutil.Real(t.TempDir())
	own := machine.Folder(filepath.Join(dir, "own"))
	store := receipt.Store{File: own.Receipt(), Journal: own.Journal(), Base: dir}
	return &home{T: t, dir: dir, own: own, store: store}
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

func (h *home) writeFile(text string) {
	h.must(os.MkdirAll(filepath.Dir(h.path(file)), 0o755))
	h.must(os.WriteFile(h.path(file), []byte(text), 0o644))
}

func (h *home) read(name string) string {
	text, err := fsutil.ReadFile(h.path(name))
	h.must(err)
	return string(text)
}

func (h *home) expect(what, got, want string) {
	h.Helper()
	if got != want {
		h.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// input is that of an install with these claims. A claim without an owner is given to the harness "one".
func (h *home) input(claims ...claim.Claim) plan.Input {
	journal, _, err := h.store.Load()
	h.must(err)
	for i := range claims {
		if claims[i].Owner == "" {
			claims[i].Owner = "one"
		}
	}
	return plan.Input{
		Claims:  claims,
		Places:  h.places,
		Receipt: journal.Receipt,
		Choices: receipt.Choices{
			Source:  source.Spec{Kind: source.Starter},
			Folders: map[string]receipt.Folder{"one": {}, "two": {}},
		},
		Store:    h.store,
		OwnDirs:  []string{string(h.own)},
		StateDir: string(h.own),
		KeptDir:  h.own.Kept(),
		Refusal:  func(string) string { return "" },
	}
}

func (h *home) apply(in plan.Input, planned *plan.Plan) {
	h.Helper()
	_, err := apply.Apply(apply.Run{Plan: planned, Old: in.Receipt, Store: h.store, Own: h.own})
	h.must(err)
}

func (h *home) run(in plan.Input) *plan.Plan {
	h.Helper()
	planned, err := plan.Build(in)
	h.must(err)
	h.apply(in, planned)
	return planned
}

func (h *home) install(claims ...claim.Claim) *plan.Plan { return h.run(h.input(claims...)) }

func (h *home) uninstall() *plan.Plan {
	in := h.input()
	in.Choices = receipt.Choices{}
	return h.run(in)
}

// report is a plan's verbs, and then its reasons for leaving things alone.
func report(planned *plan.Plan) string {
	var words []string
	for _, change := range planned.Changes {
		words = append(words, string(change.Verb))
	}
	for _, left := range planned.LeftAlone {
		words = append(words, left.Reason)
	}
	return strings.Join(words, ", ")
}

// versions lists the words such as v1 in a text, by which the tests tell whose version is where.
func versions(text string) string {
	return strings.Join(regexp.MustCompile(`\bv\d\b`).FindAllString(text, -1), " ")
}

func (h *home) keptVersions() string {
	kept, err := fsutil.Load(h.own.Kept())
	h.must(err)
	text := ""
	kept.Walk("", func(_ string, file fsutil.Node) { text += string(file.Content) + "\n" })
	return versions(text)
}

// kind is one kind of claim. Its file is harness/file.
type kind struct {
	name  string
	claim func(path, version string) claim.Claim
	text  string // of a file in which a person wrote VERSION into the slot
	empty string // of a file of the user's with nothing in the slot; none for an entry
}

const file = "harness/file"

func settings(path string) claim.Document { return claim.Document{Path: path, Format: edit.JSON} }

var (
	entry = kind{
		name: "entry",
		claim: func(path, version string) claim.Claim {
			return claim.ForEntry(claim.Agents, path, fsutil.NewFile([]byte(version), 0o644))
		},
		text: "VERSION",
	}
	block = kind{
		name:  "block",
		claim: func(path, version string) claim.Claim { return claim.ForBlock(claim.Rules, path, version) },
		text:  "<!-- playbook:begin -->\nVERSION\n<!-- playbook:end -->\n\nMine.\n",
		empty: "Mine.\n",
	}
	value = kind{
		name: "value",
		claim: func(path, version string) claim.Claim {
			return settings(path).Value(claim.Env, edit.Key{"env", "TEAM"}, version)
		},
		text:  `{"mine": 1, "env": {"TEAM": "VERSION"}}`,
		empty: `{"mine": 1}`,
	}
	element = kind{
		name: "element",
		claim: func(path, version string) claim.Claim {
			job := map[string]string{"id": "job", "is": version}
			return settings(path).Element(claim.Hooks, "job", edit.Key{"jobs"}, claim.Shape{Identity: "id"}, job)
		},
		text:  `{"jobs": [{"id": "mine"}, {"id": "job", "is": "VERSION"}]}`,
		empty: `{"jobs": [{"id": "mine"}]}`,
	}
	kinds = []kind{entry, block, value, element}
)

func (h *home) claim(k kind, version string) claim.Claim { return k.claim(h.path(file), version) }

// userWrites puts a version into the slot by hand. With none, it empties the slot.
func (h *home) userWrites(k kind, version string) {
	switch {
	case version != "":
		h.writeFile(strings.ReplaceAll(k.text, "VERSION", version))
	case k.empty != "":
		h.writeFile(k.empty)
	default:
		h.must(os.RemoveAll(h.path(file)))
	}
}
