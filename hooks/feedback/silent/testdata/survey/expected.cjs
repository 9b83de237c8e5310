// Prints each file named on standard input, with the swallowed errors in its syntax tree.
const { readFileSync } = require("node:fs");
const espree = require("espree");

const isLog = (n) => n?.type === "MemberExpression" && !n.computed && n.object.name === "console" && n.property.name === "log";
const callsLog = (n) => n?.type === "CallExpression" && isLog(n.callee);

function bodyKind(body) {
  if (body.type !== "BlockStatement") return callsLog(body) && "log";
  const statements = body.body.filter((s) => s.type !== "EmptyStatement");
  return statements.length === 0 ? "empty" : statements.every((s) => callsLog(s.expression)) && "log";
}

function site(node) {
  if (node.type === "CatchClause") return [node.start, bodyKind(node.body)];
  if (node.type !== "CallExpression" || node.callee.property?.name !== "catch" || node.arguments.length !== 1) return [];
  const [handler] = node.arguments;
  return [node.callee.property.start, isLog(handler) ? "log" : /Function/.test(handler.type) && bodyKind(handler.body)];
}

function parse(text, sourceType) {
  return espree.parse(text, { ecmaVersion: "latest", sourceType, ecmaFeatures: { jsx: true } });
}

function sites(text) {
  const pending = [];
  try {
    pending.push(parse(text, "commonjs"));
  } catch {
    pending.push(parse(text, "module"));
  }
  const found = [];
  while (pending.length > 0) {
    const node = pending.pop();
    const [start, kind] = site(node);
    if (kind) found.push(`${text.slice(0, start).split("\n").length} ${kind}`);
    for (const key of espree.VisitorKeys[node.type]) {
      for (const child of [node[key]].flat()) if (child) pending.push(child);
    }
  }
  return found;
}

for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const text = readFileSync(path, "utf8");
  try {
    console.log([path, ...(text.includes("catch") ? sites(text) : [])].join("\t"));
  } catch (error) {
    console.error(`left out: ${path}: ${error.message}`);
  }
}
