// What the report's tables and heatmaps link to on the site.

const dataIn = (part) => JSON.parse(part?.querySelector("script[type='application/json']")?.textContent ?? "null");
const glossary = JSON.parse(byId("glossary").textContent);
const about = JSON.parse(byId("about")?.textContent ?? "null");
const DIGITS = 3;
const fullName = ({ experiment, contrast }) => `${experiment}/${contrast}`;
const pageAt = (path, values) => `${path}?${new URLSearchParams(values)}`;

// Replace some keys of the page's own address, without a new entry in the history.
function setInAddress(keys, pairs) {
  const url = new URL(location);
  for (const key of keys) url.searchParams.delete(key);
  for (const [key, value] of pairs) if (value) url.searchParams.append(key, value);
  history.replaceState(null, "", url);
}

// In a column's address, {} stands for the name and {key} for another cell of its row.
function linker(row, column) {
  const pattern = row[LINKS][column];
  if (!pattern || row.kind === "interaction" || (typeof row[column] === "number" && pattern.includes("{}"))) return undefined;
  const href = (name) => pattern.replace(/\{(\w*)\}/g, (_, key) => encodeURIComponent(key ? row[key] ?? "" : name));
  return (name) => (name.startsWith("interacts with ") ? name : element("a", { href: href(name) }, breakable(name)));
}

const LINKS = Symbol("links");

// A row of modules is no stored set, so its address names its genes.
function pageOfRow(heatmap, label, more = []) {
  const { labels, genes } = about.heatmaps[heatmap];
  if (heatmap === "modules") return pageAt("/genes", [["label", label], ...more, ...genes[labels.indexOf(label)].map((gene) => ["gene", gene])]);
  return pageAt("/set", [["name", label], ["source", new URLSearchParams(location.search).get("evidence") ?? ""], ...more]);
}

const heatmapLinks = {
  row: (heatmap, label) => element("a", { href: pageOfRow(heatmap, label), tabIndex: -1 }, breakable(label)),
  cell: (heatmap, label, contrast) => pageOfRow(heatmap, label, [["contrast", fullName(about.contrasts[contrast])]]),
  column: (index) => pageAt("/experiment", { name: about.contrasts[index].experiment, contrast: about.contrasts[index].contrast }),
};

document.addEventListener("click", (event) => {
  const source = event.target.closest("svg [data-href]");
  if (source && !(event.detail && dragged > 4)) location.assign(source.dataset.href);
});
