// Package dialecttest holds the checks that every adapter's dialect must pass.
package dialecttest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// Machine is the environment in which the payloads were captured.
func Machine() machine.Machine {
	return machine.Machine{Home: "/home/user", Getenv: func(string) string { return "" }}
}

// Payload is a file of testdata/payloads by name, or the JSON object that is given in its place.
func Payload(t testing.TB, name string) []byte {
	t.Helper()
	if strings.HasSuffix(name, "}") {
		return []byte(name)
	}
	payload, err := os.ReadFile(filepath.Join("testdata", "payloads", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return payload
}

// Decodes checks each payload's event, apart from its session. Dir defaults to the captures' project.
func Decodes(t *testing.T, dialect *harness.Dialect, events map[string]hooks.Event) {
	t.Helper()
	for name, want := range events {
		got, _, err := dialect.Decode(Payload(t, name), Machine())
		if want.Dir == "" {
			want.Dir = "/home/user/project"
		}
		got.SessionID = ""
		got.Session = nil
		got.CanAsk = false
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: error %v\n got %+v\nwant %+v", name, err, got, want)
		}
	}
}

// Fuzz checks that no payload crashes the decoder, that paths are absolute, and that replies are JSON and never allow.
func Fuzz(f *testing.F, dialect *harness.Dialect, seeds ...string) {
	captured, _ := filepath.Glob("testdata/payloads/*.json")
	for _, path := range captured {
		seeds = append(seeds, strings.TrimSuffix(filepath.Base(path), ".json"))
	}
	for _, seed := range seeds {
		f.Add(Payload(f, seed))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		event, reply, err := dialect.Decode(payload, Machine())
		if err != nil || reply == nil {
			return
		}
		paths := []string{event.Dir}
		for _, edit := range event.Edits {
			paths = append(paths, edit.Path)
			if edit.Whole && len(edit.Hunks) != 1 {
				t.Errorf("a whole file has %d hunks", len(edit.Hunks))
			}
		}
		for _, path := range paths {
			if !filepath.IsAbs(path) {
				t.Errorf("%q is not absolute", path)
			}
		}
		for decision := hooks.Note; decision <= hooks.Deny; decision++ {
			text := reply(harness.Answer{Decision: decision, Reason: "\"\xff"})
			if !json.Valid(text) || strings.Contains(string(text), "allow") {
				t.Errorf("bad reply %s", text)
			}
		}
	})
}
