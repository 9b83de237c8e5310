package hooks

// Controls is how an agent could switch the guards off through one harness's own files and flags.
type Controls struct {
	Settings  []string // the names of its settings files
	Generated []string // patterns for the last parts of the paths that playbook writes whole
	Consents  []string // playbook's flags that stand for the user's consent in this harness
	// Switches counts the places that turn hooks off in a file of this name, whose text has had its blanks removed.
	Switches func(name, text string) int
}
