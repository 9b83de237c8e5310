package content

import (
	"path/filepath"
	"strings"
)

// A layer is a pair of files, either of which may be absent: rules in Markdown, and settings in TOML.
// The base comes first, then the profile, and then the overlays, which are private.
const (
	RulesExtension    = ".md"
	SettingsExtension = ".toml"

	overlaySuffix = ".local"
)

// CheckoutOverlay is the file of a profile's overlay in a checkout, from the checkout's top.
func CheckoutOverlay(profile, extension string) string {
	return filepath.Join("profiles", profile+overlaySuffix+extension)
}

// userOverlays names the files in the user's folder of overlays that apply to a profile, weakest first.
func userOverlays(profile, extension string) []string {
	names := []string{"local" + extension}
	if profile != "" {
		names = append(names, profile+overlaySuffix+extension)
	}
	return names
}

// OverlayFiles lists every path at which a profile may have an overlay.
func OverlayFiles(checkout, overlayDir, profile string) (paths []string) {
	rules := userOverlays(profile, RulesExtension)
	settings := userOverlays(profile, SettingsExtension)
	for i := range rules {
		paths = append(paths, filepath.Join(overlayDir, rules[i]), filepath.Join(overlayDir, settings[i]))
	}
	if profile != "" {
		paths = append(paths,
			filepath.Join(checkout, CheckoutOverlay(profile, RulesExtension)),
			filepath.Join(checkout, CheckoutOverlay(profile, SettingsExtension)))
	}
	return paths
}

// IsOverlay reports whether a file's name marks it as private.
func IsOverlay(name string) bool {
	return strings.HasSuffix(name, overlaySuffix+RulesExtension) ||
		strings.HasSuffix(name, overlaySuffix+SettingsExtension)
}
