package ledger

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"playbook/internal/git"
)

// minCluster is how many like events make a recurring mistake.
const minCluster = 3

// Kind is what the events of a cluster share: a rule, and a folder or, for an event without a file, a reason.
type Kind struct {
	Rule   string `json:"rule"`
	Folder string `json:"folder,omitempty"` // at most two deep
	Reason string `json:"reason,omitempty"`
}

func kindOf(checkout git.Repo, entry Entry) Kind {
	file := relative(checkout, entry.File)
	if file == "" {
		// agent-starter put words of the command after its reason.
		reason, _, _ := strings.Cut(entry.Detail, " ")
		return Kind{Rule: entry.Rule, Reason: strings.TrimSuffix(reason, ":")}
	}
	segments := strings.Split(path.Dir(file), "/")
	return Kind{Rule: entry.Rule, Folder: path.Join(segments[:min(len(segments), 2)]...)}
}

// Cluster is a kind of event that recurs now, or did at the last reflection.
type Cluster struct {
	Kind
	Rate
	Previous *Rate `json:"previous,omitempty"`
	// Change compares the rates per session: new, up, same, down, or resolved once it no longer recurs.
	Change string `json:"change,omitempty"`
}

func (c Cluster) recurs() bool { return c.Events >= minCluster }

func (c Cluster) change() string {
	switch {
	case c.Previous == nil:
		return "new"
	case !c.recurs():
		return "resolved"
	case c.PerSession > c.Previous.PerSession:
		return "up"
	case c.PerSession < c.Previous.PerSession:
		return "down"
	}
	return "same"
}

func (s *Stats) addClusters(eventsByKind map[Kind]int, last snapshot) {
	previous := map[Kind]*Rate{}
	for _, cluster := range last.Clusters {
		previous[cluster.Kind] = &cluster.Rate
		if _, seen := eventsByKind[cluster.Kind]; !seen {
			eventsByKind[cluster.Kind] = 0 // so that it is listed as resolved
		}
	}
	s.Clusters = []Cluster{}
	for kind, events := range eventsByKind {
		cluster := Cluster{Kind: kind, Rate: rateOf(events, s.Sessions), Previous: previous[kind]}
		if cluster.recurs() {
			s.RecurringEvents += events
		} else if cluster.Previous == nil {
			continue
		}
		if last.Measure != nil {
			cluster.Change = cluster.change()
		}
		s.Clusters = append(s.Clusters, cluster)
	}
	s.RecurringPerSession = rateOf(s.RecurringEvents, s.Sessions).PerSession
	slices.SortFunc(s.Clusters, func(a, b Cluster) int {
		return cmp.Or(
			cmp.Compare(b.Events, a.Events),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Reason, b.Reason),
		)
	})
}
