package plan

import (
	"cmp"
	"slices"

	"playbook/internal/edit"
	"playbook/internal/receipt"
)

// addContainers notes the objects, tables and arrays that an edit created.
func (d *document) addContainers(created []edit.Key) {
	for _, key := range created {
		container := receipt.Container{Path: d.shown, Format: d.format, Key: key}
		if len(key) == 0 {
			// The file's own braces go under its resolved path, which tells later whether it has been moved.
			container = receipt.Container{Path: d.path, Format: d.format}
		}
		d.containers = append(d.containers, container)
	}
}

// pruneContainers removes the containers that playbook added and that are empty now, and records the others.
func (p *planner) pruneContainers(d *document) (pruned bool) {
	for _, container := range d.distinctContainers() {
		ours := !container.IsCount()
		if ours && len(container.Key) == 0 && container.Path != d.path {
			continue // The file was moved behind a link; blanking it would break it for the harness.
		}
		if ours && !container.Retired && !d.claimedInside(container.Key) {
			gone, err := d.Prune(container.Key)
			if err != nil {
				continue // The user put something else there, which stays.
			}
			pruned = pruned || gone
			container.Retired = gone
		}
		if !container.Retired || p.keepsRetired() {
			p.plan.Receipt.Containers = append(p.plan.Receipt.Containers, container)
		}
	}
	return pruned
}

// distinctContainers lists each container once, innermost first. It is retired only if all of its records say so.
func (d *document) distinctContainers() (distinct []receipt.Container) {
	order := func(a, b receipt.Container) int {
		deeper := cmp.Compare(len(b.Key), len(a.Key))
		return cmp.Or(deeper, slices.Compare(a.Key, b.Key), cmp.Compare(a.Placeholders, b.Placeholders))
	}
	slices.SortStableFunc(d.containers, order)
	for _, container := range d.containers {
		last := len(distinct) - 1
		if last < 0 || order(distinct[last], container) != 0 {
			distinct = append(distinct, container)
		} else if distinct[last].Retired {
			distinct[last] = container
		}
	}
	return distinct
}

func (d *document) claimedInside(key edit.Key) bool {
	return slices.ContainsFunc(d.slots, func(s *slot) bool { return s.claimed() && edit.HasPrefix(s.Key, key) })
}
