package source

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"playbook/internal/machine"
)

const secret = "fixture-secret"

func TestParse(t *testing.T) {
	r := newRig(t)
	t.Chdir(r.home)
	r.git("init", "-q", "--bare", "../bare.git")
	for from, want := range map[string]Spec{
		"starter":                  {Kind: Starter},
		"./starter":                {Kind: Directory, Location: filepath.Join(r.home, "starter")},
		"~/rules/":                 {Kind: Directory, Location: r.upstream},
		"./a:b":                    {Kind: Directory, Location: filepath.Join(r.home, "a:b")},
		"bare.git":                 {Kind: Git, Location: filepath.Join(r.home, "bare.git")},
		"github:acme/rules.git":    {Kind: Git, Location: "https://github.com/acme/rules.git"},
		"git@host.invalid:a/b.git": {Kind: Git, Location: "git@host.invalid:a/b.git"},
		"file:///a b":              {Kind: Git, Location: "file:///a%20b"},

		"HTTPS://me:" + secret + "@host.invalid/a":   {Kind: Git, Location: "https://host.invalid/a"},
		"https://" + secret + "@host.invalid/a":      {Kind: Git, Location: "https://host.invalid/a"},
		"ssh://git:" + secret + "@host.invalid:22/a": {Kind: Git, Location: "ssh://git@host.invalid:22/a"},
	} {
		got := r.parse(from)
		stored, _ := json.Marshal(got)
		if got.Kind != want.Kind || got.Location != want.Location || got.check() != nil ||
			strings.Contains(fmt.Sprintf("%v %#v %s", got, got, stored), secret) {
			t.Errorf("%s: got %#v", from, got)
		}
	}
}

func TestBadSourcesAreRefusedWithoutEcho(t *testing.T) {
	for _, from := range []string{
		"", "--upload-pack=x", "ext::true", "fd::3", "ssh://-oX/a", "git@-oX:a", "host.invalid:-a", "ftp://host.invalid/a",
		"github:acme", "github:../x", "github:a/b#c", "github:SECRET@a/b", "me:SECRET@host.invalid:a",
		"https://me:SECRET/x@host.invalid/a", "https://SECRET/x@host.invalid/a", "https://host.invalid/a?token=SECRET",
		"https://me:SECRET%0Ahost=x@host.invalid/a",
	} {
		from = strings.ReplaceAll(from, "SECRET", secret)
		if _, err := Parse(from, machine.Machine{}); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%q: got %v", from, err)
		}
		if stored := (Spec{Kind: Git, Location: from}); !strings.HasPrefix(from, "github:") && stored.check() == nil {
			t.Errorf("%q passes when it comes from a file", from)
		}
	}
}

func TestSameRepo(t *testing.T) {
	r := newRig(t)
	for pair, want := range map[[2]string]bool{
		{"github:a/b", "https://me:x@github.com/a/b/"}: true,
		{"github:a/b", "github:a/c"}:                   false,
		{"file:///a", "file:///a.git"}:                 false,
		{"file:///a", "/a"}:                            false,
	} {
		if r.parse(pair[0]).SameRepo(r.parse(pair[1])) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}
