package plan_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"playbook/internal/claim"
)

// outcome is what a run reports, and then which version is in the slot and which in the kept folder.
type outcome struct{ report, slot, kept string }

// cell is one row of the ownership table. The user's own version is v7.
type cell struct {
	name        string
	installs    string // the version that each earlier run claimed, or - for none
	onDisk      string
	claimed     string
	want        outcome
	forced      outcome // with --force, if that differs
	block       outcome // for a block, if that differs: it can only be playbook's
	forcedBlock outcome // for a block with --force, if that differs again
}

var ownershipTable = []cell{
	{
		name: "not recorded, absent", claimed: "v1",
		want: outcome{"add", "v1", ""},
	},
	{
		name: "not recorded, equal", onDisk: "v1", claimed: "v1",
		want: outcome{"", "v1", ""},
	},
	{
		name: "not recorded, different", onDisk: "v7", claimed: "v1",
		want:   outcome{"yours differs", "v7", ""},
		forced: outcome{"replace", "v1", "v7"},
		block:  outcome{"update", "v1", "v7"},
	},
	{
		name: "not recorded, not claimed", onDisk: "v7",
		want: outcome{"", "v7", ""},
	},
	{
		name: "as recorded", installs: "v1", onDisk: "v1", claimed: "v1",
		want: outcome{"", "v1", ""},
	},
	{
		name: "as recorded, new claim", installs: "v1", onDisk: "v1", claimed: "v2",
		want: outcome{"update", "v2", ""},
	},
	{
		name: "as recorded, not claimed", installs: "v1", onDisk: "v1",
		want: outcome{"remove", "", ""},
	},
	{
		name: "as recorded earlier", installs: "v1 v2", onDisk: "v1", claimed: "v2",
		want: outcome{"update", "v2", ""},
	},
	{
		name: "as recorded earlier, not claimed", installs: "v1 v2", onDisk: "v1",
		want: outcome{"remove", "", ""},
	},
	{
		name: "changed", installs: "v1", onDisk: "v7", claimed: "v1",
		want:        outcome{"you changed it", "v7", ""},
		forced:      outcome{"replace", "v1", "v7"},
		forcedBlock: outcome{"update", "v1", "v7"},
	},
	{
		name: "changed, new claim", installs: "v1", onDisk: "v7", claimed: "v2",
		want:   outcome{"you changed it", "v7", ""},
		forced: outcome{"replace", "v2", "v7"},
		block:  outcome{"update", "v2", "v7"},
	},
	{
		name: "changed, not claimed", installs: "v1", onDisk: "v7",
		want:  outcome{"you changed it", "v7", ""},
		block: outcome{"remove", "", "v7"},
	},
	{
		name: "recorded, absent", installs: "v1", claimed: "v1",
		want: outcome{"add", "v1", ""},
	},
	{
		name: "recorded, absent, not claimed", installs: "v1",
		want: outcome{"", "", ""},
	},
	{
		name: "removed, absent, claimed again", installs: "v1 -", claimed: "v2",
		want: outcome{"add", "v2", ""},
	},
	{
		name: "removed, back again", installs: "v1 -", onDisk: "v1",
		want: outcome{"remove", "", ""},
	},
	{
		name: "removed, back again, claimed again", installs: "v1 -", onDisk: "v1", claimed: "v2",
		want: outcome{"update", "v2", ""},
	},
	{
		name: "removed, then the user's own", installs: "v1 -", onDisk: "v7",
		want:  outcome{"", "v7", ""},
		block: outcome{"remove", "", "v7"},
	},
}

func (c cell) outcome(k kind, force bool) outcome {
	isBlock := k.name == block.name
	switch {
	case isBlock && force:
		return cmp.Or(c.forcedBlock, c.block, c.want)
	case isBlock:
		return cmp.Or(c.block, c.want)
	case force:
		return cmp.Or(c.forced, c.want)
	}
	return c.want
}

func (h *home) claims(k kind, version string) []claim.Claim {
	if version == "" || version == "-" {
		return nil
	}
	return []claim.Claim{h.claim(k, version)}
}

func TestOwnershipTable(t *testing.T) {
	for _, k := range kinds {
		for _, c := range ownershipTable {
			for _, force := range []bool{false, true} {
				t.Run(fmt.Sprintf("%s/%s/force=%t", k.name, c.name, force), func(t *testing.T) {
					testCell(newHome(t), k, c, force)
				})
			}
		}
	}
}

func testCell(h *home, k kind, c cell, force bool) {
	for version := range strings.FieldsSeq(c.installs) {
		h.install(h.claims(k, version)...)
	}
	h.userWrites(k, c.onDisk)

	in := h.input(h.claims(k, c.claimed)...)
	in.Force = force
	got := outcome{report(h.run(in)), versions(h.read(file)), h.keptVersions()}
	if want := c.outcome(k, force); got != want {
		h.Errorf("got %q, want %q", got, want)
	}
	if k.empty != "" && !strings.Contains(strings.ToLower(h.read(file)), "mine") {
		h.Errorf("the rest of the user's file has gone: %s", h.read(file))
	}

	in = h.input(h.claims(k, c.claimed)...)
	in.Force = force
	if writes := h.run(in).Writes; len(writes) > 0 {
		h.Errorf("a second run writes %s", writes[0].Path)
	}
}

func TestUninstall(t *testing.T) {
	tests := []struct {
		name         string
		before, edit string // the user's version before the install, and after it
		force        bool
		want, block  outcome
	}{
		{name: "added", want: outcome{"remove", "", ""}},
		{name: "the user's equal one", before: "v1", want: outcome{"", "v1", ""}, block: outcome{"remove", "", ""}},
		{name: "the user's", before: "v7", want: outcome{"", "v7", ""}, block: outcome{"remove", "", "v7"}},
		{
			name: "forced", before: "v7", force: true,
			want: outcome{"restore", "v7", ""}, block: outcome{"remove", "", "v7"},
		},
		{name: "edited", edit: "v8", want: outcome{"you changed it", "v8", ""}, block: outcome{"remove", "", "v8"}},
	}
	for _, k := range kinds {
		for _, test := range tests {
			t.Run(k.name+"/"+test.name, func(t *testing.T) {
				h := newHome(t)
				h.userWrites(k, test.before)
				before := h.read(file)
				in := h.input(h.claim(k, "v1"))
				in.Force = test.force
				h.run(in)
				if test.edit != "" {
					h.userWrites(k, test.edit)
				}

				want := test.want
				if k.name == block.name {
					want = cmp.Or(test.block, want)
				}
				if got := (outcome{report(h.uninstall()), versions(h.read(file)), h.keptVersions()}); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
				if want.slot == test.before {
					h.expect("the file", h.read(file), before)
				}
				h.expect("the receipt", h.read("own/receipt.json"), "")
			})
		}
	}
}
