package ledger

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"playbook/internal/fault"
	"playbook/internal/git"
)

const (
	reflections     = folder + "/reflections"
	snapshotVersion = 1
	// Names sort by time, and those of two people's snapshots do not clash in a merge.
	snapshotName = "2006-01-02T150405.000Z.json"
	noteName     = time.DateOnly + ".md"
)

// snapshot is the stats at a reflection.
type snapshot struct {
	Version int       `json:"version"`
	Taken   time.Time `json:"taken"`
	// EventsThatSecond counts the events that came earlier in the second of Taken, as the ledger keeps whole seconds.
	EventsThatSecond int64 `json:"events_that_second,omitempty"`
	*Measure
	Clusters []Cluster `json:"clusters"`
}

// Snapshot records the stats in the checkout, where they can be committed, and returns the file's path.
func (s Stats) Snapshot(checkout git.Repo) (string, error) {
	record := snapshot{
		Version:          snapshotVersion,
		Taken:            s.readAt.UTC(),
		EventsThatSecond: s.eventsThatSecond,
		Measure:          &s.Measure,
		Clusters:         []Cluster{},
	}
	for _, cluster := range s.Clusters {
		if cluster.recurs() {
			record.Clusters = append(record.Clusters, Cluster{Kind: cluster.Kind, Rate: cluster.Rate})
		}
	}
	name := record.Taken.Format(snapshotName)
	path := filepath.Join(checkout.Root, reflections, name)
	if err := record.save(checkout.Root, name); err != nil {
		return "", fault.New("cannot record the snapshot: %w", err).In(path).
			Try("%s must be a folder that you can write, inside the repo.", reflections)
	}
	return path, nil
}

func (s snapshot) save(top, name string) error {
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	dir, err := openFolder(top, reflections)
	if err != nil {
		return err
	}
	defer dir.Close()
	file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(append(text, '\n'))
	return errors.Join(err, file.Close())
}

// lastReflection is the latest snapshot. Without one, the latest of agent-starter's dated notes gives just a time.
func lastReflection(checkout git.Repo) (snapshot, error) {
	var latest, latestNote time.Time
	var path string
	for _, top := range []string{checkout.Root, checkout.Main()} {
		dir := filepath.Join(top, reflections)
		files, err := os.ReadDir(dir)
		if errors.Is(err, fs.ErrPermission) {
			return snapshot{}, err
		}
		for _, file := range files {
			taken, err := time.Parse(snapshotName, file.Name())
			if err == nil && taken.After(latest) && file.Type().IsRegular() {
				latest = taken
				path = filepath.Join(dir, file.Name())
			}
			if day, err := time.Parse(noteName, file.Name()); err == nil && day.After(latestNote) {
				latestNote = day
			}
		}
	}
	if path == "" {
		return snapshot{Taken: latestNote}, nil
	}
	return readSnapshot(path)
}

func readSnapshot(path string) (snapshot, error) {
	var last snapshot
	text, err := os.ReadFile(path)
	if err != nil {
		return last, err
	}
	text = trimText(text)
	if err := json.Unmarshal(text, &last); err != nil {
		failure := fault.From(err).In(path).Try("Restore the snapshot from git, or delete it.")
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			failure = failure.AtOffset(text, int(syntax.Offset)-1)
		}
		return last, failure
	}
	if last.Version != snapshotVersion {
		return last, fault.New("snapshot format %d is not one that this playbook reads", last.Version).In(path).
			Try("Upgrade playbook, or delete the snapshot.")
	}
	return last, nil
}
