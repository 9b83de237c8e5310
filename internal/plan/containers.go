package plan

import (
	"cmp"
	"slices"

	"playbook/internal/edit"
	"playbook/internal/receipt"
)

// remember notes containers that an edit created.
func (d *document) remember(created []edit.Key, err error) error {
	for _, key := range created {
		container := receipt.Container{Path: d.shown, Format: d.format, Key: key}
		if len(key) == 0 {
			container.Path = d.path
			container.Key = nil
		}
		d.containers = append(d.containers, container)
	}
	return err
}

// pruneContainers removes the containers that we added and that are empty now, innermost first.
func (p *planner) pruneContainers(d *document) (pruned bool) {
	for _, container := range d.distinctContainers() {
		if container.Holes == 0 && len(container.Key) == 0 && container.Path != d.path {
			continue // The file was moved behind a link; blanking it would break it for the harness.
		}
		if container.Holes == 0 && !container.Retired && !d.occupied(container.Key) {
			gone, err := d.Prune(container.Key)
			if err != nil {
				continue // The user put something else there, which stays.
			}
			pruned = pruned || gone
			container.Retired = gone
		}
		if !container.Retired || p.remembers() {
			p.plan.Receipt.Containers = append(p.plan.Receipt.Containers, container)
		}
	}
	return pruned
}

// distinctContainers lists each container once, innermost first. It is retired only if all of its records say so.
func (d *document) distinctContainers() (distinct []receipt.Container) {
	order := func(a, b receipt.Container) int {
		deeper := cmp.Compare(len(b.Key), len(a.Key))
		return cmp.Or(deeper, slices.Compare(a.Key, b.Key), cmp.Compare(a.Holes, b.Holes))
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

// occupied reports whether something is claimed inside the container at key.
func (d *document) occupied(key edit.Key) bool {
	return slices.ContainsFunc(d.slots, func(s *slot) bool { return s.want != nil && edit.HasPrefix(s.Key, key) })
}
