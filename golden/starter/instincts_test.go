package starter

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"playbook"
	"playbook/golden/rig"
	"playbook/internal/markdown"
)

type instinct struct {
	ID, Trigger, Action, Domain string
	Confidence                  float64
	Tags                        []string
}

// call is what Sinapsis searches: the tool's name, a space, and its input as JSON.
func call(tool, field, value string) string {
	input, _ := json.Marshal(map[string]string{field: value})
	return tool + " " + string(input)
}

func shell(command string) string { return call("Bash", "command", command) }
func write(content string) string { return call("Write", "content", content) }

var instinctSamples = map[string]struct{ fires, quiet []string }{
	"conventional-commits": {
		[]string{shell(`git commit -m "fix"`), shell("git add a && git -C app commit"), shell("git commit\ngit status")},
		[]string{shell("git log --grep commit"), shell("git commit-tree HEAD")},
	},
	"supabase-rls-auth-uid": {
		[]string{write("CREATE POLICY own ON notes"), write("using (auth.uid() = id)"), call("Edit", "file_path", "/app/supabase/migrations/1.sql")},
		[]string{write("const auth_uid = 1"), write("privacy policy")},
	},
	"service-role-cross-user": {
		[]string{write("process.env.SUPABASE_SERVICE_ROLE_KEY"), write("supabaseAdmin.from('notes')")},
		[]string{write("user.role"), write("supabase.from('notes')")},
	},
	"stripe-webhook-verify": {
		[]string{write("stripe.webhooks.constructEvent(body)"), call("Write", "file_path", "/app/api/webhooks/stripe/route.ts")},
		[]string{write("stripe.customers.list()"), write("slack webhook")},
	},
	"security-headers-vercel": {
		[]string{call("Edit", "file_path", "/app/next.config.mjs"), call("Edit", "file_path", "/app/vercel.json"), shell("vercel --prod")},
		[]string{shell("vercel logs"), call("Edit", "file_path", "/app/vite.config.ts")},
	},
	"e2e-playwright-selectors": {
		[]string{write(`await page.locator(".buy").click()`), shell("npx playwright test")},
		[]string{write("page.title = 1"), shell("npm test")},
	},
	"nextjs-suspense-boundary": {
		[]string{write("const query = useSearchParams()")},
		[]string{write("new URLSearchParams(query)")},
	},
}

func readInstincts(t *testing.T) []instinct {
	t.Helper()
	var instincts []instinct
	for name, text := range starterFiles(t, "instincts/*.yaml") {
		var seed instinct
		if _, err := markdown.DecodeFrontmatter([]byte(text), &seed); err != nil || name != "instincts/"+seed.ID+".yaml" {
			t.Fatalf("%s has the id %q: %v", name, seed.ID, err)
		}
		instincts = append(instincts, seed)
	}
	if len(instincts) != len(instinctSamples) {
		t.Fatalf("%d instincts, and samples for %d", len(instincts), len(instinctSamples))
	}
	return instincts
}

func starterFiles(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	files, starter := map[string]string{}, playbook.Starter()
	for _, pattern := range patterns {
		names, err := fs.Glob(starter, pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, name := range names {
			text, err := fs.ReadFile(starter, name)
			if err != nil {
				t.Fatal(err)
			}
			files[name] = string(text)
		}
	}
	return files
}

func TestInstinctsAvoidWhatSinapsisDrops(t *testing.T) {
	skippedTrigger := regexp.MustCompile(`[+*{]\)?[+*{]|\(\?[a-z]+\)`)
	withheldAction := regexp.MustCompile(`~/|\.\./|/etc/|/proc/`)
	for _, seed := range readInstincts(t) {
		if skippedTrigger.MatchString(seed.Trigger) {
			t.Errorf("%s: Sinapsis skips this trigger", seed.ID)
		}
		if len(seed.Action) >= 500 || withheldAction.MatchString(seed.Action) {
			t.Errorf("%s: Sinapsis cuts or withholds this action", seed.ID)
		}
		if permanent := seed.Confidence >= 0.9; permanent != (seed.ID == "conventional-commits") || seed.Confidence < 0.7 {
			t.Errorf("%s: confidence %v gives the wrong level", seed.ID, seed.Confidence)
		}
	}
}

func TestTriggersMatchTheirSamplesInNode(t *testing.T) {
	const matching = `const [trigger, ...calls] = process.argv.slice(1);
for (const call of calls) if (new RegExp(trigger, "i").test(call)) console.log(call);`
	node := rig.Tool(t, "node")
	for _, seed := range readInstincts(t) {
		samples := instinctSamples[seed.ID]
		output, err := exec.Command(node, slices.Concat([]string{"-e", matching, seed.Trigger}, samples.fires, samples.quiet)...).CombinedOutput()
		if want := strings.Join(samples.fires, "\n"); err != nil || string(bytes.TrimSpace(output)) != want {
			t.Errorf("%s matches (%v):\n%s\nwant:\n%s", seed.ID, err, output, want)
		}
	}
}
