package laws

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"playbook/golden/rig/tree"
)

// checkPreview applies the printed diff to the tree before a run, and requires the tree after it.
func (w *world) checkPreview(printed string, before, after tree.Tree) {
	if strings.Contains(printed, secret) {
		w.Fatalf("the preview shows a secret:\n%s", printed)
	}
	snapshots := tree.Under(w.snapshot(before), w.own) && tree.Under(w.snapshot(after), w.own)
	got, want := w.texts(before, snapshots), w.texts(after, snapshots)
	original := maps.Clone(got)
	for _, patch := range parsePatches(printed) {
		name := strings.TrimPrefix(patch.path, "~/")
		if name == w.own+"/bin/playbook" {
			got[name] = want[name]
			continue
		}
		text, err := patch.apply(original[name])
		if err != nil {
			w.Fatalf("the preview of %s does not apply: %v\n%s", name, err, printed)
		}
		if got[name] = text; patch.removes {
			delete(got, name)
			continue
		}
		for other, entry := range before {
			if entry.IsFile() && os.SameFile(entry.FileInfo, before[name].FileInfo) && os.SameFile(after[other].FileInfo, after[name].FileInfo) {
				got[other] = text
			}
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
		promised, shown := got[name]
		if written, exists := want[name]; shown != exists || promised != written {
			w.Fatalf("not an honest preview: %s\npromised (%t) %q\nwritten  (%t) %q", name, shown, promised, exists, written)
		}
	}
}

// texts is a tree as a preview shows it: files and links, without playbook's records, with secrets masked.
func (w *world) texts(in tree.Tree, withSnapshot bool) map[string]string {
	texts := map[string]string{}
	plain := strings.NewReplacer(secret, "***", "\r\n", "\n")
	for name, entry := range in.Without(w.own+"/backups", w.own+"/kept", w.own+"/.made", w.own+"/receipt.json", ".playbook/receipt.json") {
		if rest, inside := strings.CutPrefix(name, w.snapshot(in)+"/"); inside && withSnapshot {
			name = w.own + "/current/" + rest
		}
		switch {
		case entry.IsDir() || tree.Under(name, w.own+"/sources"):
		case entry.Mode()&fs.ModeSymlink != 0:
			texts[name] = "link to " + entry.Text + "\n"
		default:
			texts[name] = plain.Replace(entry.Text)
		}
	}
	return texts
}

// patch is one file's part of a unified diff.
type patch struct {
	path    string
	removes bool
	hunks   []hunk
}

type hunk struct {
	start    int // counted from 0
	old, new []string
}

func parsePatches(text string) (patches []patch) {
	lines := slices.Collect(strings.Lines(text))
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSuffix(lines[i], "\n")
		switch {
		case strings.HasPrefix(line, "Binary files "):
			_, path, _ := strings.Cut(strings.TrimSuffix(line, " differ"), " and ")
			patches = append(patches, patch{path: path})
		case strings.HasPrefix(line, "--- "):
			patches = append(patches, patch{path: line[4:]})
		case line == "+++ /dev/null":
			patches[len(patches)-1].removes = true
		case strings.HasPrefix(line, "+++ "):
			patches[len(patches)-1].path = line[4:]
		case strings.HasPrefix(line, "@@ "):
			h, used := parseHunk(lines[i:])
			patches[len(patches)-1].hunks = append(patches[len(patches)-1].hunks, h)
			i += used - 1
		}
	}
	return patches
}

func parseHunk(lines []string) (h hunk, used int) {
	ranges, oldCount, newCount, newStart := strings.Fields(lines[0]), 1, 1, 0
	_, _ = fmt.Sscanf(ranges[1], "-%d,%d", &h.start, &oldCount) // A count of 1 is left out.
	_, _ = fmt.Sscanf(ranges[2], "+%d,%d", &newStart, &newCount)
	if oldCount > 0 {
		h.start--
	}
	for used = 1; used < len(lines) && (len(h.old) < oldCount || len(h.new) < newCount); used++ {
		sign, text := lines[used][0], lines[used][1:]
		if used+1 < len(lines) && strings.HasPrefix(lines[used+1], `\ No newline`) {
			text = strings.TrimSuffix(text, "\n")
			used++
		}
		if sign != '+' {
			h.old = append(h.old, text)
		}
		if sign != '-' {
			h.new = append(h.new, text)
		}
	}
	return h, used
}

func (p patch) apply(text string) (string, error) {
	lines := slices.Collect(strings.Lines(text))
	for _, h := range slices.Backward(p.hunks) {
		end := h.start + len(h.old)
		if end > len(lines) || !slices.Equal(lines[h.start:end], h.old) {
			return "", fmt.Errorf("line %d is not %q in %q", h.start+1, h.old, text)
		}
		lines = slices.Replace(lines, h.start, end, h.new...)
	}
	return strings.Join(lines, ""), nil
}
