package harness

// Plugin describes the plugin to make.
type Plugin struct {
	Name        string // as the user chose it, or empty
	DefaultName string // for a folder that holds no plugin yet
	Description string
}
