"use strict";

// el is the only way that anything gets into the page, so a repo's text can only become text nodes.
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

// inline shows code spans and bold. Links, images and HTML stay as they are written.
function inline(text) {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((piece, i) => {
    if (i % 2 === 0) return piece;
    return piece[0] === "`" ? el("code", {}, piece.slice(1, -1)) : el("strong", {}, inline(piece.slice(2, -2)));
  });
}

const fence = /^ {0,3}(`{3,}|~{3,})/;
const heading = /^(#{1,6}) +(.*)/;
const bullet = /^ {0,3}(?:[-*+]|(\d{1,9})[.)]) +/;
const deepestList = 8;

function markdown(text) {
  return el("div", { class: "prose" }, blocks(text.split("\n"), 0));
}

function blocks(lines, depth) {
  const nodes = [];
  let at = 0;
  const takeWhile = (fits) => {
    const start = at;
    while (at < lines.length && fits(lines[at])) at++;
    return lines.slice(start, at);
  };
  const readList = (first) => {
    const list = first[1] ? el("ol", { start: first[1] }) : el("ul", {});
    for (let mark; (mark = bullet.exec(lines[at] ?? "")) && !mark[1] === !first[1]; ) {
      const opening = lines[at++].slice(mark[0].length);
      const indent = new RegExp(`^ {1,${Math.min(mark[0].length, 16)}}`);
      const rest = takeWhile((line) => !line.trim() || line.startsWith("  ")).map((line) => line.replace(indent, ""));
      list.append(el("li", {}, blocks([opening, ...rest], depth + 1)));
    }
    return list;
  };
  while (at < lines.length) {
    const line = lines[at];
    let match;
    if (!line.trim()) {
      at++;
    } else if ((match = fence.exec(line))) {
      at++;
      nodes.push(el("pre", {}, takeWhile((next) => !next.trim().startsWith(match[1])).join("\n")));
      at++;
    } else if (line.startsWith("    ")) {
      nodes.push(el("pre", {}, takeWhile((next) => next.startsWith("    ") || !next.trim()).map((code) => code.slice(4)).join("\n").trimEnd()));
    } else if ((match = heading.exec(line))) {
      at++;
      nodes.push(el(match[1].length === 1 ? "h3" : "h4", {}, inline(match[2])));
    } else if (line.startsWith("|")) {
      nodes.push(table(takeWhile((next) => next.startsWith("|"))));
    } else if (depth < deepestList && (match = bullet.exec(line))) {
      nodes.push(readList(match));
    } else {
      at++;
      const rest = takeWhile((next) => next.trim() && ![fence, heading, bullet, /^\|/].some((start) => start.test(next)));
      nodes.push(el("p", {}, inline([line, ...rest].join("\n"))));
    }
  }
  return nodes;
}

function table(lines) {
  const cells = (line) => line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/).map((cell) => inline(cell.trim().replaceAll("\\|", "|")));
  const rows = lines
    .filter((line, i) => i !== 1 || /[^-|:\s]/.test(line))
    .map((line, i) => el("tr", {}, cells(line).map((cell) => el(i === 0 ? "th" : "td", {}, cell))));
  return el("div", { class: "scroll" }, el("table", {}, rows));
}
