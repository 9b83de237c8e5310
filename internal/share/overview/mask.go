package overview

import (
	"cmp"
	"slices"
	"strings"

	"playbook/internal/credential"
)

// maskCredentials hides the credentials in all of the page's text.
func (page *Page) maskCredentials() {
	for i := range page.Profiles {
		profile := &page.Profiles[i]
		profile.Rules = page.maskProse("the rules", profile.Rules)
	}
	for i := range page.Entries {
		entry := &page.Entries[i]
		what := cmp.Or(entry.File, entry.Kind+" "+entry.Name)
		entry.Body = page.maskProse(what, entry.Body)
		for j, fact := range entry.Facts {
			entry.Facts[j][1] = page.maskProse(what, fact[1])
		}
		if !entry.isSetting {
			entry.Summary = page.maskProse(what, entry.Summary)
			continue
		}
		// Some of these are masked already.
		entry.Summary = credential.Hide(entry.Summary, credential.FindInSetting(entry.Summary))
		if strings.Contains(entry.Summary, "***") {
			page.Masked = append(page.Masked, what)
		}
	}
	slices.Sort(page.Masked)
	page.Masked = slices.Compact(page.Masked)
}

func (page *Page) maskProse(what, text string) string {
	found := credential.FindInFile("page.md", text)
	if found != nil {
		page.Masked = append(page.Masked, what)
	}
	return credential.Hide(text, found)
}
