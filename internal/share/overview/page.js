
const data = JSON.parse(document.getElementById("data").textContent);
const [nav, main, picker, search] = ["nav", "main", "#profile", "#search"].map((selector) => document.querySelector(selector));
const batch = 100; // rows drawn at a time, so that a large repo stays quick
const leads = {
  skill: "Instructions that an agent loads when a task calls for them.",
  agent: "Agents that the main one can hand work to.",
  hook: "This repo's commands, which run on an agent's events.",
  guard: "Checks built into playbook, which stop or flag what an agent does.",
  mcp: "Servers that give an agent further tools.",
  instinct: "Advice that comes up when a tool call matches its trigger.",
  automation: "Prompts that can be put on a timer.",
  setting: "Variables and permission rules.",
};

let profile; // the chosen one
let entries; // its entries, each with `off`

const number = (n) => n.toLocaleString("en");
const ofKind = (kind) => entries.filter((entry) => entry.kind === kind);
const countOn = (list) => number(list.filter((entry) => !entry.off).length);
const sections = () => data.sections.filter(({ kind }) => entries.some((entry) => entry.kind === kind));
const titled = (title, lead) => [el("h2", {}, title), el("p", { class: "lead" }, lead)];
const badge = (text) => el("span", { class: "badge" }, text);

// The address holds the profile, the section and the open entry, so Back works and a view can be linked to.
function link(section, name, profileName = profile.name) {
  return "#" + new URLSearchParams({ profile: profileName, ...(section && { section }), ...(name && { name }) });
}

function choose(name) {
  profile = data.profiles.find((candidate) => candidate.name === name) ?? data.profiles[0] ?? { name: "", rules: "", on: [], off: [] };
  picker.value = profile.name;
  const pick = (positions, off) => positions.map((position) => ({ ...data.entries[position], off }));
  entries = [...pick(profile.on, false), ...pick(profile.off, true)];
}

function row(entry, { open, labelled }) {
  const head = [
    el("span", { class: "name" }, entry.name),
    labelled && badge(data.sections.find(({ kind }) => kind === entry.kind).title),
    entry.off && badge("disabled"),
    el("span", { class: "summary" }, entry.summary),
  ];
  const facts = [...(entry.facts ?? []), ...(entry.file ? [["File", entry.file]] : [])];
  if (facts.length === 0 && !entry.body) return el("div", { class: entry.off ? "row off" : "row" }, head);
  const details = el("details", { class: entry.off ? "off" : "" }, el("summary", {}, head));
  const fill = () => {
    const list = facts.length > 0 && el("dl", {}, facts.flatMap(([label, value]) => [el("dt", {}, label), el("dd", {}, value)]));
    details.append(el("div", { class: "detail" }, list, entry.body && markdown(entry.body)));
  };
  details.addEventListener("toggle", fill, { once: true });
  details.open = entry.name === open;
  return details;
}

function rows(list, options) {
  const [box, more] = [el("div", { class: "list" }), el("button", {})];
  const grow = () => {
    box.append(...list.slice(box.children.length, box.children.length + batch).map((entry) => row(entry, options)));
    more.textContent = `Show more (${number(list.length - box.children.length)} left)`;
    more.hidden = box.children.length === list.length;
  };
  more.addEventListener("click", grow);
  grow();
  return list.length > 0 ? [box, more] : [];
}

function grid() {
  const skill = (name) => entries.find((entry) => entry.kind === "skill" && entry.name === name && !entry.off);
  if (!["factory", "fanout", "oneshot"].some(skill)) return [];
  const card = (tag, attributes, name, text) => el(tag, attributes, el("span", { class: "name" }, name), el("span", { class: "summary" }, text));
  const empty = (name, text) => card("div", { class: "card empty" }, name, text);
  const cell = (name) => skill(name)
    ? card("a", { class: "card", href: link("skill", name) }, name, skill(name).summary.split(/(?<=\.)\s/)[0])
    : empty("No workflow", `This profile has no ${name} skill.`);
  const axis = (text, side) => el("div", { class: side ? "axis side" : "axis" }, text);
  return [
    ...titled("Choose a workflow", "By how much a task matters, and how much of your attention it needs."),
    el("div", { class: "grid" },
      el("div", {}), axis("Low attention"), axis("High attention"),
      axis("High impact", true), cell("factory"), cell("fanout"),
      axis("Low impact", true), cell("oneshot"), empty("Drop or reshape", "It costs more attention than it is worth.")),
  ];
}

function overview() {
  const tile = (section, count, label) => el("a", { class: "card", href: link(section) }, label, el("b", {}, count));
  const words = profile.rules.match(/\S+/g)?.length ?? 0;
  return [
    ...grid(),
    ...titled("What it holds", profile.name ? `Active under the profile ${profile.name}.` : "Active without a profile."),
    el("div", { class: "tiles" },
      tile("rules", number(words), "Words of rules"),
      sections().map(({ kind, title }) => tile(kind, countOn(ofKind(kind)), title))),
  ];
}

function rules() {
  return [
    ...titled("Rules", profile.rules ? "What an agent reads at the start of every session." : "This profile has none."),
    ...(profile.rules ? [el("div", { class: "card" }, markdown(profile.rules))] : []),
  ];
}

// results ranks a match in the name first, then one in the summary, then one anywhere.
function results(query) {
  const words = query.toLowerCase().split(/\s+/);
  const holds = (text) => words.every((word) => text.includes(word));
  const ranks = [[], [], []];
  for (const entry of entries) {
    const [name, head] = [entry.name.toLowerCase(), `${entry.name} ${entry.summary}`.toLowerCase()];
    entry.text ??= `${head} ${entry.facts ?? ""} ${entry.body ?? ""}`.toLowerCase();
    ranks[[name, head, entry.text].findIndex(holds)]?.push(entry);
  }
  const found = ranks.flat();
  const [title, lead] = titled("Search", `${number(found.length)} ${found.length === 1 ? "match" : "matches"} for “${query}”.`);
  lead.setAttribute("role", "status");
  if (holds(profile.rules.toLowerCase())) lead.append(" ", el("a", { href: link("rules") }, el("u", {}, "The rules mention it.")));
  return [title, lead, ...rows(found, { labelled: true })];
}

function section({ kind, title }, open) {
  const list = ofKind(kind);
  // One that is linked to comes first, wherever it is in a long list.
  return [...titled(title, leads[kind]), ...rows(list.sort((a, b) => (b.name === open) - (a.name === open)), { open })];
}

function draw() {
  const place = new URLSearchParams(location.hash.slice(1));
  const wanted = place.get("profile") ?? data.profile;
  if (wanted !== profile?.name) choose(wanted);
  const query = search.value.trim();
  const listed = sections().find(({ kind }) => kind === place.get("section"));
  const current = listed?.kind ?? (place.get("section") === "rules" ? "rules" : "");
  const tab = (name, title, count) =>
    el("a", { href: link(name), ...(name === current && !query && { "aria-current": "page" }) }, title, count && el("span", {}, count));
  nav.replaceChildren(tab("", "Overview"), tab("rules", "Rules"), ...sections().map(({ kind, title }) => tab(kind, title, countOn(ofKind(kind)))));
  nav.scrollLeft = (nav.querySelector("[aria-current]")?.offsetLeft ?? 0) - nav.clientWidth / 3;
  if (query) main.replaceChildren(...results(query));
  else if (listed) main.replaceChildren(...section(listed, place.get("name")));
  else main.replaceChildren(...(current === "rules" ? rules() : overview()));
}

picker.append(...data.profiles.map(({ name }) => el("option", { value: name }, name || "none")));
document.getElementById("profiles").hidden = data.profiles.length < 2;
picker.addEventListener("change", () => {
  location.hash = link(new URLSearchParams(location.hash.slice(1)).get("section"), "", picker.value);
});
search.addEventListener("input", draw);
addEventListener("hashchange", draw);
addEventListener("click", (event) => {
  const anchor = event.target.closest("a");
  if (!anchor) return;
  search.value = "";
  scrollTo(0, 0);
  if (anchor.hash === location.hash) draw();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
draw();
