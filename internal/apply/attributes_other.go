//go:build !linux && !darwin

package apply

// copyAttributes does nothing here: a new file takes its folder's access rights.
func copyAttributes(_, _ string) error { return nil }
