// Package state keeps what guards remember about a session, in files that parallel hooks can share without a lock.
//
// An entry is one file, and is used in one of three ways. A mark has only a time, and one hook wins the right to act by
// claiming it. A log holds records, a line of JSON each. A text is stored by one hook and taken by a later one.
//
// Everything is best effort: where the disk refuses, reads find nothing and claims fail, so guards stay quiet.
package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
)

const (
	keepFor    = 7 * 24 * time.Hour
	maxLogSize = 4 << 20
)

// Entry is one named thing that is remembered about a session.
type Entry struct {
	path string // empty when there is no session to remember it for
	now  time.Time
}

// Of names an entry of the call's session. The subjects, such as a file's path, may be any text.
func Of(call *hooks.Call, name string, subjects ...string) Entry {
	if call.SessionID == "" || call.StateDir == "" {
		return Entry{}
	}
	for _, subject := range subjects {
		name += "-" + digest(subject)
	}
	return Entry{filepath.Join(call.StateDir, "sessions", digest(call.SessionID), name), call.Now}
}

func digest(text string) string {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return fmt.Sprintf("%016x", sum.Sum64())
}

// Path is the entry's file.
func (e Entry) Path() string { return e.path }

// Claim creates the entry, and reports whether this call was the first to do so.
func (e Entry) Claim() bool {
	file, err := e.create(os.O_EXCL)
	if err != nil {
		return false
	}
	return file.Close() == nil && os.Chtimes(e.path, e.now, e.now) == nil
}

// ClaimEvery is Claim, made possible again once the interval has passed.
func (e Entry) ClaimEvery(interval time.Duration) bool {
	last, claimed := e.Time()
	if !claimed {
		return e.Claim()
	}
	if e.now.Sub(last).Abs() < interval {
		return false
	}
	// Parallel hooks that saw the same time compete for a second mark, named after that time. The winner checks the
	// time again, since another hook may have won, renewed the entry and removed that mark in between.
	turn := Entry{fmt.Sprintf("%s.%d", e.path, last.UnixNano()), e.now}
	if !turn.ClaimEvery(time.Minute) {
		return false
	}
	defer turn.Remove()
	current, _ := e.Time()
	return current.Equal(last) && os.Chtimes(e.path, e.now, e.now) == nil
}

// Time tells when the entry was last claimed or written.
func (e Entry) Time() (at time.Time, exists bool) {
	info, err := os.Stat(e.path)
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

// Remove forgets the entry, and reports whether this call was the one to do so.
func (e Entry) Remove() bool { return os.Remove(e.path) == nil }

// Append adds a record in one write, and reports whether there was room for it.
func (e Entry) Append(record any) bool {
	file, err := e.create(os.O_APPEND)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() >= maxLogSize {
		return false
	}
	return json.NewEncoder(file).Encode(record) == nil
}

// Replace makes a record the entry's only one.
func (e Entry) Replace(record any) bool {
	if e.path == "" {
		return false
	}
	draft := Entry{fmt.Sprintf("%s.%d", e.path, os.Getpid()), e.now}
	return draft.Append(record) && os.Rename(draft.path, e.path) == nil
}

// Store makes a text the entry's whole content.
func (e Entry) Store(text string) bool {
	file, err := e.create(os.O_TRUNC)
	if err != nil {
		return false
	}
	_, err = file.WriteString(text)
	if errors.Join(err, file.Close()) != nil {
		e.Remove()
		return false
	}
	return true
}

// Take returns the text that was stored, and forgets it.
func (e Entry) Take() (text string, ok bool) {
	content, err := os.ReadFile(e.path)
	return string(content), err == nil && e.Remove()
}

// RemoveAll forgets the session's entries of one name, whatever their subjects.
func RemoveAll(call *hooks.Call, name string) {
	entry := Of(call, name)
	if entry.path == "" {
		return
	}
	session := filepath.Dir(entry.path)
	files, _ := os.ReadDir(session)
	for _, file := range files {
		if strings.HasPrefix(file.Name(), name+"-") {
			_ = os.Remove(filepath.Join(session, file.Name())) // the sweep takes what is left
		}
	}
}

// Records returns an entry's records, oldest first, without any that are damaged.
func Records[T any](e Entry) []T {
	content, _ := os.ReadFile(e.path)
	var records []T
	for line := range bytes.Lines(content) {
		var record T
		if json.Unmarshal(line, &record) == nil {
			records = append(records, record)
		}
	}
	return records
}

// Last returns an entry's newest record, or the zero value.
func Last[T any](e Entry) (record T) {
	if records := Records[T](e); len(records) > 0 {
		record = records[len(records)-1]
	}
	return record
}

// create opens the entry's file for writing, and makes the session's folder if this is its first entry.
func (e Entry) create(flag int) (*os.File, error) {
	flag |= os.O_CREATE | os.O_WRONLY
	file, err := os.OpenFile(e.path, flag, 0o600)
	if e.path == "" || !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	session := filepath.Dir(e.path)
	sweep(filepath.Dir(session), e.now)
	if err := os.MkdirAll(session, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(e.path, flag, 0o600)
}

// sweep removes idle sessions. It runs whenever a session gets its folder, so it depends on no particular hook.
func sweep(sessions string, now time.Time) {
	recent := func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err != nil || now.Sub(info.ModTime()) < keepFor
	}
	folders, _ := os.ReadDir(sessions)
	for _, folder := range folders {
		if recent(folder) {
			continue
		}
		path := filepath.Join(sessions, folder.Name())
		entries, _ := os.ReadDir(path)
		if !slices.ContainsFunc(entries, recent) {
			_ = os.RemoveAll(path) // the next sweep tries again
		}
	}
}
