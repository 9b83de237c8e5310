package harness

// Timers manages the automations that are playbook's, and no others.
type Timers interface {
	// Address is what leads to this harness from any shell.
	Address() string
	Projects() ([]TimerProject, error)
	List(project string) ([]Timer, error)
	// Create fills in the harness's defaults, and refuses a timer that lacks something.
	Create(Timer) (Timer, error)
	// Update changes what differs between the two, and leaves the rest.
	Update(old, next Timer) (Timer, error)
	Delete(Timer) error
	// DeleteCommand is Delete for the user to type.
	DeleteCommand(Timer) string
}

// TimerProject is a project of the harness.
type TimerProject struct {
	ID, Name string
	Dirs     []string
	Current  bool // playbook was started by one of its agents
}

// Timer is an automation as the harness holds it.
type Timer struct {
	Name       string `json:"name"` // of its file in automations/
	ID         string `json:"id"`
	Project    string `json:"project"`
	Schedule   string `json:"schedule"`
	Zone       string `json:"timezone"`
	Provider   string `json:"provider"`
	Model      string `json:"model"`
	Permission string `json:"permission_mode"`
	Paused     bool   `json:"paused"`
	Problem    string `json:"problem,omitempty"`
	Prompt     string `json:"-"`
}
