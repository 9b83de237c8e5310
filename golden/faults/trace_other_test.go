//go:build unix && !(linux && amd64)

package faults

import "playbook/golden/rig"

func (h *home) trace([]string, func(write) verdict) result {
	rig.Unavailable(h, "tracing a run's system calls needs Linux on amd64")
	return result{}
}
