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

	// EveryProfileOverlay names, with an extension, the overlay in the user's folder that applies to every profile.
	EveryProfileOverlay = "local"
	overlaySuffix       = ".local"
)

// CheckoutOverlay is the file of a profile's overlay in a checkout, from its top and with slashes.
func CheckoutOverlay(profile, extension string) string {
	return profilesFolder + "/" + profile + overlaySuffix + extension
}

// userOverlays names the files in the user's folder of overlays that apply to a profile, weakest first.
func userOverlays(profile, extension string) []string {
	names := []string{EveryProfileOverlay + extension}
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

// layer is one file of rules or settings.
type layer struct {
	tree    tree
	name    string
	private bool
	text    []byte
	values  map[string]any // of settings
}

func (l layer) path() string { return l.tree.path(l.name) }

// layerFiles lists the files that a profile's layers may have, weakest first. base is AGENTS.md or playbook.toml.
func (p *Playbook) layerFiles(base, profile string) []layer {
	extension := filepath.Ext(base)
	layers := []layer{{tree: p.tree, name: base}}
	if profile != "" {
		layers = append(layers, layer{tree: p.tree, name: profilesFolder + "/" + profile + extension})
	}
	if p.input.OverlayDir == "" {
		return layers
	}
	if profile != "" && p.input.Checkout {
		layers = append(layers, layer{tree: p.tree, name: CheckoutOverlay(profile, extension), private: true})
	}
	for _, name := range userOverlays(profile, extension) {
		layers = append(layers, layer{tree: newTree(p.input.OverlayDir, nil), name: name, private: true})
	}
	return layers
}

// readLayers reads those of the chosen profile's layerFiles that exist.
func (p *Playbook) readLayers(base string) (layers []layer, err error) {
	overlay := CheckoutOverlay(p.Profile, filepath.Ext(base))
	if p.Profile != "" && !p.input.Checkout && p.tree.exists(overlay) {
		p.warn("%s is a private overlay that was committed, so it is not read", overlay)
	}
	for _, l := range p.layerFiles(base, p.Profile) {
		l.text, err = l.tree.text(l.name)
		if l.text == nil && err == nil && l.private {
			err = l.tree.checkMissing(l.name)
		}
		if err := p.reportOrStop(err); err != nil {
			return nil, err
		}
		if l.text != nil {
			layers = append(layers, l)
		}
	}
	return layers, nil
}

// everyLayer is readLayers for every profile, since the user may switch to any of them without a review.
func (p *Playbook) everyLayer(base string) (layers []layer) {
	seen := map[string]bool{}
	for _, profile := range append([]string{""}, p.Profiles...) {
		for _, l := range p.layerFiles(base, profile) {
			if seen[l.path()] {
				continue
			}
			seen[l.path()] = true
			l.text, _ = l.tree.text(l.name) // A faulty file is reported when its profile is loaded.
			if l.text != nil {
				layers = append(layers, l)
			}
		}
	}
	return layers
}
