package cli

import (
	"github.com/spf13/cobra"

	"playbook/internal/content/schema"
	"playbook/internal/install"
)

func newSchemaCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of playbook.toml",
		GroupID: groupAuthor,
		Long: `Print the JSON Schema of playbook.toml, which also fits a profile's or an overlay's TOML file.
Editors that use Taplo find it through a first line "#:schema ./playbook.schema.json".`,
		Example:     "  playbook schema > playbook.schema.json",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{worksWithoutHome: "yes"},
		RunE: func(*cobra.Command, []string) error {
			vocabulary := (&install.Installer{Adapters: a.adapters}).Vocabulary()
			return a.printJSON(schema.Settings(vocabulary))
		},
	}
}
