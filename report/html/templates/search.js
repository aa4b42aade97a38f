// Find any row of the user's files, under any of its names, in every contrast.

const MAX_SUGGESTIONS = 12;
const MAX_NAMES = 50;
const FIRST_FINDINGS = 3;
const FIRST_CONTRASTS = 5;
let markedGene = null;

// A list that shows its first items, and a button for the rest.
function shortList(tag, items, first, noun, render) {
  const list = element(tag, {}, items.slice(0, first).map(render));
  if (items.length > first) {
    const more = element(tag === "ul" ? "li" : "p", {}, button(`and ${counted(items.length - first, `more ${noun}`)}`, () => {
      more.replaceWith(...items.slice(first).map(render));
      focusOn(list.children[first]);
    }));
    list.append(more);
  }
  return list;
}

function findingItem(row, symbol) {
  const name = row.kind === "gene" ? `rank ${row.rank} in ${row.table === "depth" ? "KSD" : row.table}` : row.label ?? row.name;
  const [direction, named] = [element("b", { className: row.side }, row.direction), rowLink(name, row, symbol)];
  const kind = { modules: `module ${row.module}: `, themes: "significant set: " }[row.table] ?? "";
  // A set may score up because a gene that it represses went down.
  const words = row.table === "activity" ? ["leading gene of ", named, ` (score ${brief(row.score)})`] : [direction, " ", kind, named];
  return element("li", {}, words, muted(` on ${row.evidence}`));
}

function inContrast(data, entry, contrast, findings) {
  const own = findings.filter((row) => row.contrast === contrast);
  const name = options.length ? [link(contrastName(contrast), address({ target: "summary", gene: entry.symbol }, contrast)), ": "] : [];
  const parts = [element("p", {}, name, valueText(data, entry, contrast), ".")];
  for (const row of entry.rows?.filter((row) => row.experiment === about.contrasts[contrast].experiment) ?? []) {
    parts.push(element("p", { className: "muted" }, `One of its rows, ${row.identifiers[0]}: ${valueText(data, row, contrast)}.`));
  }
  for (const table of new Set(own.map((row) => row.table))) {
    const rows = own.filter((row) => row.table === table);
    if (table === "activity") rows.sort((a, b) => Math.abs(b.score) - Math.abs(a.score));
    parts.push(shortList("ul", rows, FIRST_FINDINGS, table === "modules" ? "module" : "set", (row) => findingItem(row, entry.symbol)));
  }
  if (entry.symbol && !own.length) parts.push(element("p", { className: "muted" }, "It is in none of the findings here."));
  return element("div", { className: "hit" }, parts);
}

function describeEntry(data, entry, remark) {
  const findings = data.findings.get(entry.symbol) ?? [];
  const strength = (contrast) => (contrast === shownContrast() ? Number.MAX_VALUE : Math.abs(data.columnsOf(contrast).value[entry.index]) || 0);
  const contrasts = data.contrastsOf(entry).map((contrast) => [contrast, strength(contrast)]).sort((a, b) => b[1] - a[1]);
  const candidates = entry.candidates ? `: ${entry.candidates.replaceAll(";", ", ")}` : "";
  const heading = entry.symbol
    ? [element("b", {}, siteLink(entry.symbol, "/gene", { name: entry.symbol, taxon: entry.organism.replace("taxon ", "") }) ?? entry.symbol), " ", muted([entry.name, remark].filter(Boolean).join(" · "))]
    : ["The row ", element("b", {}, entry.identifiers.join(" / ")), ` ${PROBLEMS[entry.status]}${candidates}.`];
  return element("div", { className: "entry" },
    element("p", {}, heading),
    shortList("div", contrasts, FIRST_CONTRASTS, "contrast", ([contrast]) => inContrast(data, entry, contrast, findings)),
  );
}

function suggestions(data, key) {
  const found = [new Set(), new Set(), new Set()];
  for (const [name, kinds] of data.names) {
    if (name !== key && name.startsWith(key)) {
      kinds.forEach((entries, kind) => entries.forEach((entry) => found[kind].add(entry.symbol ?? entry.identifiers[0])));
    }
  }
  return [...new Set(found.flatMap((names) => [...names].slice(0, 500).sort(collator.compare)))].slice(0, MAX_SUGGESTIONS);
}

function answer(data, typed) {
  const key = nameKey(typed);
  const remarks = ["", `has the identifier ${typed}`, `has the alias ${typed}`];
  const matches = new Map();
  data.names.get(key)?.forEach((entries, kind) => entries.forEach((entry) => matches.has(entry) || matches.set(entry, remarks[kind])));
  const parts = [shortList("div", [...matches], FIRST_CONTRASTS, "gene", ([entry, remark]) => describeEntry(data, entry, remark))];
  const others = suggestions(data, key).filter((name) => nameKey(name) !== key);
  if (!matches.size) {
    parts.push(element("p", {}, `No row here has ${typed} as its symbol, alias or identifier. A row that matches no gene is found only by its own identifier.`));
  }
  if (others.length) parts.push(element("p", { className: "suggestions" }, muted("Names that start with it: "), others.map((name) => button(name, () => findGene(name)))));
  if (matches.size && "capped" in byId("found").dataset) {
    parts.push(element("p", { className: "muted" }, "This large report holds every module, but not every other finding."));
  }
  return { parts, symbol: [...matches.keys()][0]?.symbol };
}

function markGene(symbol = markedGene) {
  markedGene = symbol;
  for (const node of document.querySelectorAll("main [data-gene]")) node.classList.toggle("match", node.dataset.gene === symbol);
}

async function showSearch() {
  const data = await geneData();
  const typed = placeOf(location.hash).find ?? "";
  byId("found").hidden = !typed;
  if (!typed) return;
  const names = data.names.has(nameKey(typed)) ? [typed] : typed.split(/[\s,;]+/).filter(Boolean).slice(0, MAX_NAMES);
  const answers = names.map((name) => answer(data, name));
  const close = Object.assign(button("Close", closeSearch), { className: "close" });
  byId("found").replaceChildren(close, ...answers.flatMap(({ parts }) => parts));
  markGene(answers[0]?.symbol ?? null);
}

// Typing changes the address in place, so Back leaves the search in one step.
function search(typed) {
  history.replaceState(history.state, "", address({ ...placeOf(location.hash), find: typed.trim() }));
  return showSearch();
}

let searchOpener = null;

async function findGene(name, opener = searchOpener) {
  searchOpener = opener;
  byId("search").value = name;
  await search(name);
  byId("found").focus({ preventScroll: true });
  // On a phone the results cover the lower part of the screen.
  const [own, panel] = [opener, byId("found")].map((part) => part?.getBoundingClientRect());
  if (own && panel.width > 0.9 * innerWidth && own.bottom > panel.top - 40) scrollBy(0, own.bottom - panel.top + 60);
}

function closeSearch() {
  if (byId("found").hidden) return;
  if (byId("found").contains(document.activeElement)) (searchOpener ?? byId("search")).focus({ preventScroll: true });
  searchOpener = null;
  search("");
}

byId("search").addEventListener("focus", geneData);
for (const type of ["input", "click"]) byId("search").addEventListener(type, () => search(byId("search").value));
byId("search").addEventListener("keydown", (event) => event.key === "Enter" && findGene(byId("search").value, null));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeSearch());
document.addEventListener("click", (event) => {
  const within = event.composedPath().some((part) => part.matches?.("#found, #search, [data-gene], [data-href], a"));
  if (!within) closeSearch();
});
