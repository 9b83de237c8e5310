package target

import (
	"path/filepath"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/harness"
)

// Path is where a file or folder is in each scope, with slashes. It is empty for a scope that does not have it.
type Path struct {
	User    string // from the harness's folder, or after "~/" from the home folder
	Project string // from the top of the project
	Plugin  string // from the top of the plugin
	// Moved stands in for User where the harness's variable names its folder.
	Moved string
}

// SharedSkills is the skills folder that several harnesses read.
var SharedSkills = Path{User: "~/.agents/skills", Project: ".agents/skills"}

// At is the absolute path at a location, or "".
func (p Path) At(at harness.Location) string {
	name := pick(at.Kind, p.User, p.Project, p.Plugin)
	switch {
	case name == "":
		return ""
	case at.Shared():
		return filepath.Join(at.Top, name)
	case at.Explicit && p.Moved != "":
		return filepath.Join(at.Dir, p.Moved)
	}
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(at.Machine.Home, rest)
	}
	return filepath.Join(at.Dir, name)
}

// AsFolder lists the path as a folder that playbook puts files and links in.
func (p Path) AsFolder(at harness.Location) []claim.Place {
	return p.as(at, claim.Place{Kind: claim.Entry})
}

// as gives a place the path. It lists nothing in a scope that does not have the path.
func (p Path) as(at harness.Location, place claim.Place) []claim.Place {
	place.Path = p.At(at)
	if place.Path == "" {
		return nil
	}
	return []claim.Place{place}
}
