---
id: e2e-playwright-selectors
trigger: "playwright|page\\.(locator|click|fill|waitFor)"
action: "In Playwright, find elements as a user would, with getByRole or getByLabel, and use getByTestId where neither fits. CSS classes, XPath and nth() break when the layout changes. Wait with an awaited assertion such as expect(locator).toBeVisible(), never with waitForTimeout."
confidence: 0.8
domain: testing
tags: [playwright, e2e]
---
