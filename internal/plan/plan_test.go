package plan_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/plan"
)

func TestUninstallRemovesWhatItCreated(t *testing.T) {
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			h := newHome(t)
			h.install(h.claim(k, "v1"))
			h.uninstall()
			if fsutil.Exists(h.path("harness")) {
				t.Errorf("the folder is still there, and the file holds %q", h.read(file))
			}
		})
	}
}

// secondClaim is another harness's, which reaches the same file through a link.
func (h *home) secondClaim(k kind, version string) claim.Claim {
	h.must(os.MkdirAll(h.path("harness"), 0o755))
	h.must(os.Symlink("harness", h.path("alias")))
	c := k.claim(h.path("alias/file"), version)
	c.Owner = "two"
	return c
}

func TestClaimsThatMeet(t *testing.T) {
	for _, k := range kinds {
		t.Run(k.name+"/equal ones merge", func(t *testing.T) {
			h := newHome(t)
			second := h.secondClaim(k, "v1")
			h.expect("both", report(h.install(h.claim(k, "v1"), second)), "add")
			h.expect("one leaves", report(h.install(second)), "")
			h.expect("the slot", versions(h.read(file)), "v1")
			h.expect("the other leaves", report(h.install()), "remove")
		})
		t.Run(k.name+"/the higher rank wins", func(t *testing.T) {
			h := newHome(t)
			second := h.secondClaim(k, "v2")
			second.Rank = 1
			h.install(h.claim(k, "v1"), second)
			h.expect("the slot", versions(h.read(file)), "v2")
		})
		t.Run(k.name+"/a tie fails", func(t *testing.T) {
			h := newHome(t)
			_, err := plan.Build(h.input(h.claim(k, "v1"), h.secondClaim(k, "v2")))
			if err == nil || !strings.Contains(err.Error(), "the two need different content") {
				t.Errorf("got the error %v", err)
			}
		})
	}
}

func TestRemovedValueThatIsBack(t *testing.T) {
	tests := []struct{ name, text, after string }{
		{"in an older copy", `{"a": "v1", "b": "v2"}`, "v3"},
		{"typed in by the user", `{"a": "v1", "b": "v3"}`, "v1 v3"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			h := newHome(t)
			doc := settings(h.path(file))
			b := doc.Value(claim.Env, edit.Key{"b"}, "v3")
			h.install(doc.Value(claim.Env, edit.Key{"a"}, "v1"), doc.Value(claim.Env, edit.Key{"b"}, "v2"))
			h.install(b)
			h.writeFile(test.text)
			h.install(b)
			h.expect("the file", versions(h.read(file)), test.after)
		})
	}
}

func TestRemovalKeepsLaterPositions(t *testing.T) {
	shape := claim.Shape{Identity: "run", Nested: "steps", Positional: true, NoOp: `{"run":"nothing"}`}
	const ours = `{"run":"ours"}`
	tests := []struct{ name, before, after string }{
		{"last", `[{"steps":[` + ours + `]}]`, `[]`},
		{"before a group", `[{"steps":[` + ours + `]},{"steps":[1]}]`, `[{"steps":[]},{"steps":[1]}]`},
		{"before a member", `[{"steps":[` + ours + `,1]}]`, `[{"steps":[{"run":"nothing"},1]}]`},
		{"after a member", `[{"steps":[1,` + ours + `]}]`, `[{"steps":[1]}]`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			h := newHome(t)
			h.writeFile(`{"jobs":[]}`)
			group := json.RawMessage(`{"steps":[` + ours + `]}`)
			h.install(settings(h.path(file)).Element(claim.Hooks, "job", edit.Key{"jobs"}, shape, group))
			h.writeFile(`{"jobs":` + test.before + `}`)
			h.uninstall()
			h.expect("the file", string(edit.Canonical([]byte(h.read(file)))), `{"jobs":`+test.after+`}`)
		})
	}
}

func TestTakeover(t *testing.T) {
	for _, k := range []kind{entry, value, element} {
		takeOver := func(h *home) (before string) {
			h.userWrites(k, "v7")
			before = h.read(file)
			in := h.input(h.claim(k, "v1"))
			c := in.Claims[0]
			replacement := claim.Replacement{Part: c.Part}
			in.SetAside = []claim.SetAside{{Slot: c.Slot, Origin: c.Origin, ReplacedBy: replacement}}
			h.expect("the takeover", report(h.run(in)), "set aside, add")
			h.expect("the slot", versions(h.read(file)), "v1")
			h.expect("the kept folder", h.keptVersions(), "v7")
			return before
		}
		t.Run(k.name+"/the replacement goes", func(t *testing.T) {
			h := newHome(t)
			takeOver(h)
			in := h.input()
			in.PutBack = map[plan.TakenOver]bool{plan.ListTakenOver(in.Receipt.SetAside, in.KeptDir)[0]: true}
			h.run(in)
			h.expect("the slot", versions(h.read(file)), "v7")
		})
		t.Run(k.name+"/the kept copy has gone", func(t *testing.T) {
			h := newHome(t)
			takeOver(h)
			h.must(os.RemoveAll(h.own.Kept()))
			said := report(h.uninstall())
			if k.name != entry.name {
				h.expect("the slot", versions(h.read(file)), "v7")
			} else if !strings.Contains(said, "cannot be put back") {
				t.Errorf("the uninstall only says %q", said)
			}
		})
		t.Run(k.name+"/uninstall", func(t *testing.T) {
			h := newHome(t)
			before := takeOver(h)
			h.uninstall()
			h.expect("the file", h.read(file), before)
			h.expect("the kept folder", h.keptVersions(), "")
		})
	}
}

func TestExpiringClaim(t *testing.T) {
	for name, path := range map[string]string{"plain": file, "behind a link": "alias/file"} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.userWrites(element, "")
			h.must(os.Symlink("harness", h.path("alias")))
			h.places = []claim.Place{{Kind: claim.Value, Path: h.path(path), Format: edit.JSON, Expires: true}}
			c := element.claim(h.path(path), "v1")
			c.Expires = true
			h.install(c)

			in := h.input()
			earlier := map[string]fsutil.Node{h.path(file): fsutil.NewFile([]byte(element.empty), 0o644)}
			restore, err := plan.BuildRestore(in, plan.EarlierState{Nodes: earlier})
			h.must(err)
			h.apply(in, restore)
			h.expect("after a restore took it out", report(h.install(c)), "add")

			h.userWrites(element, "")
			h.expect("after its harness dropped it", report(h.install(c)), "it was dropped there")
		})
	}
}

func TestVerifyOfARemovedValue(t *testing.T) {
	for version, want := range map[string]string{"v1": "removed, but back again", "v7": ""} {
		h := newHome(t)
		h.install(h.claim(value, "v1"))
		h.install()
		h.userWrites(value, version)
		drift, err := plan.Verify(h.input())
		h.must(err)
		h.expect("with "+version, report(&plan.Plan{LeftAlone: drift}), want)
	}
}

func TestPlaceholdersOfBothOwners(t *testing.T) {
	shape := claim.Shape{Identity: "run", Nested: "steps", Positional: true, NoOp: `{"run":"nothing"}`}
	const before = `{"jobs":[{"steps":[  ]},{"steps":[1]}]}`
	h := newHome(t)
	h.writeFile(before)
	for _, names := range []string{"a b c", "c", "c d e", "e", ""} {
		var claims []claim.Claim
		for name := range strings.FieldsSeq(names) {
			group := json.RawMessage(`{"steps":[{"run":"` + name + `"}]}`)
			claims = append(claims, settings(h.path(file)).Element(claim.Hooks, name, edit.Key{"jobs"}, shape, group))
		}
		h.install(claims...)
		if len(h.install(claims...).Writes) > 0 {
			t.Errorf("a second run with %q writes", names)
		}
	}
	h.expect("the file", h.read(file), before)
}

func TestClaimThatBecomesTheOriginal(t *testing.T) {
	for _, k := range []kind{value, element} {
		t.Run(k.name, func(t *testing.T) {
			h := newHome(t)
			before := strings.NewReplacer("VERSION", `\u00767`).Replace(k.text) // v7, as playbook would not spell it
			h.writeFile(before)
			in := h.input(h.claim(k, "v1"))
			in.Force = true
			h.run(in)
			h.expect("the new claim", report(h.install(h.claim(k, "v7"))), "restore")
			if len(h.install(h.claim(k, "v7")).Writes) > 0 {
				t.Error("a second run writes")
			}
			h.uninstall()
			h.expect("the file", h.read(file), before)
		})
	}
}

func TestTheUsersPlaceholderSurvivesTheirOlderFile(t *testing.T) {
	shape := claim.Shape{Identity: "run", Nested: "steps", Positional: true, NoOp: `{"run":"nothing"}`}
	const before = `{"jobs":[{"steps":[1]},{"steps":[  ]}]}`
	h := newHome(t)
	h.writeFile(before)
	claimOf := func(name string) claim.Claim {
		group := json.RawMessage(`{"steps":[{"run":"` + name + `"}]}`)
		return settings(h.path(file)).Element(claim.Hooks, name, edit.Key{"jobs"}, shape, group)
	}
	h.install(claimOf("a"), claimOf("b"), claimOf("c"))
	h.install(claimOf("a"), claimOf("c")) // b leaves a placeholder of playbook's.
	h.writeFile(before)
	h.install()
	h.expect("the file", h.read(file), before)
}
