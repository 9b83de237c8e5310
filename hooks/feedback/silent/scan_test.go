package silent

import (
	"slices"
	"strings"
	"testing"
)

func lines(sites []Site) (numbers []int) {
	for _, site := range sites {
		numbers = append(numbers, site.Line)
	}
	return numbers
}

// In each case, the lines that end in a ← are those to be reported.
var cases = []struct{ file, text string }{
	{"a.vue", "<template>\n<p>it's `try {} catch {}</p>\n</template>\n<script setup lang=\"ts\">\ntry { f() } catch {}←\n</script>"},
	{"a.svelte", "<script>\ntry { f() } catch {} // silent-ok\ng().catch(() => {})←\n</script>\n<p>try {} catch {}</p>"},
	{"a.py", "try: f()\nexcept: log()←"},
	{"a.py", "try: f()\nexcept Exception: pass←"},
	{"a.py", "try: f()\nexcept* (A,←\n  B) as e:\n\n  # why\n  ...\n  pass; pass\nelse: g()"},
	{"a.py", "try: f()\nexcept \\←\n A:\n\tpass"},
	{"a.py", "try: f()\nexcept:←\n  if x:\n    raise"},
	{"a.py", "try: f()\nexcept:\n  undo()\n  raise"},
	{"a.py", "try: f()\nexcept A:\n  pass\n  g()\nexcept B: passed = 1"},
	{"a.py", "exceptions: ...\nexcept_: ...\nx = {\nexcept_a: ...}"},
	{"a.py", "'''\nexcept: pass\n'''\nr'\\''\n# except: pass\nx = 'a\\\nexcept: pass'"},
	{"a.py", "f\"\"\"{x[\"\"\"a\"\"\"]:#x} {{\nexcept: pass\n\"\"\"\nf'\\{x}'\nexcept: pass←"},
	{"a.py", "except A:\n  pass  # silent-ok\n# silent-ok: why\nexcept B: pass\nexcept:\n  # silent-ok\n  g()"},
	{"a.py", "except A: pass  # silent-ok\nexcept B: pass←\nexcept: f('silent-ok')←"},
	{"a.js", "try { f() } catch {}←\ntry {} catch (e) {←\n // ignored\n ;\n}"},
	{"a.ts", "try { f() }\ncatch (e: unknown)←\n{ console.log('}', g(e)); console.log(e) }"},
	{"a.js", "try {} catch (e) { console.log(e); throw e }\ntry {} catch { console.error(1) }\ntry {} catch { console.logAll() }"},
	{"a.js", "p.catch(() => {})←\np.catch(function (e) {})←\np.catch(e => console.log(e))←\np.catch(console.log)←"},
	{"a.js", "p.catch(() => ({}))\np.catch(() => null)\np.catch(report)\np.catch(e => console.log(e) || g())"},
	{"a.js", "class A { f() {} catch(e) {} }"},
	{"a.js", "'try {} catch {}'; /try {} catch {}/; /* try {} catch {} */ `${`try {} catch {}`} \\${ try {} catch {}`"},
	{"a.js", "x = /[/`]/; y = a / b; try {} catch {} z = c / d←"},
	{"a.jsx", "x = <p>Don't</p>\ny = <a b={c} />\ntry {} catch {}←"},
	{"a.js", "try {} catch { /* silent-ok */ }\ntry {\n} catch {←\n}"},
	{"a.go", "if err != nil {}←\nif _, closeErr := f(); closeErr!=nil {←\n// later\n}"},
	{"a.go", "if err != nil { return }\nif err != nil {} else { f() }\nif p != nil {}\nfor err != nil {}"},
	{"a.go", "x := `\\`+`if err != nil {}` // if err != nil {}\nif err != nil { // silent-ok\n}"},
	{"a.md", "try {} catch {}"},
}

func TestScan(t *testing.T) {
	for _, c := range cases {
		var want []int
		for i, line := range strings.Split(c.text, "\n") {
			if strings.HasSuffix(line, "←") {
				want = append(want, i+1)
			}
		}
		if got := lines(Scan(c.file, strings.ReplaceAll(c.text, "←", ""))); !slices.Equal(got, want) {
			t.Errorf("lines %v, want %v, in\n%s", got, want, c.text)
		}
	}
}

func TestAdded(t *testing.T) {
	const old = "try { old() }\ncatch {}\n"
	for _, c := range []struct {
		name, before, after string
		want                []int
	}{
		{"an equal site above", old, "try { fresh() }\ncatch {}\n" + old, []int{2}},
		{"an equal site below", old, old + "try { fresh() }\ncatch {}\n", []int{4}},
		{"moved and indented", old, "function f() {\n  try { other() } catch {\n  }\n}\n", nil},
		{"a handler emptied", "try {} catch {\nreport()\n}", "try {} catch {\n}", []int{1}},
		{"an exemption removed", "try {} catch {} // silent-ok", "try {} catch {}", []int{1}},
	} {
		if got := lines(Added("a.js", c.before, c.after)); !slices.Equal(got, c.want) {
			t.Errorf("%s: lines %v, want %v", c.name, got, c.want)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"a.py", "a.js", "a.go", "a.vue"} {
			if added := Added(file, text, text); len(added) > 0 {
				t.Errorf("%s: an unchanged text gained %v", file, added)
			}
		}
	})
}
