// What the report's tables and heatmaps link to on the site.

const dataIn = (part) => JSON.parse(part?.querySelector("script[type='application/json']")?.textContent ?? "null");
const glossary = JSON.parse(byId("glossary").textContent);
const about = JSON.parse(byId("about")?.textContent ?? "null");
const DIGITS = 3;
const fullName = ({ experiment, contrast }) => `${experiment}/${contrast}`;
const pageAt = (path, values) => `${path}?${new URLSearchParams(values)}`;

// In a column's address, {} stands for the name and {key} for another cell of its row.
function linker(row, column) {
  const pattern = row[LINKS][column];
  if (!pattern || row.kind === "interaction" || (typeof row[column] === "number" && pattern.includes("{}"))) return undefined;
  const href = (name) => pattern.replace(/\{(\w*)\}/g, (_, key) => encodeURIComponent(key ? row[key] ?? "" : name));
  return (name) => (name.startsWith("interacts with ") ? name : element("a", { href: href(name) }, breakable(name)));
}

const LINKS = Symbol("links");
const evidenceShown = () => ({ source: new URLSearchParams(location.search).get("evidence") ?? "" });
const heatmapLinks = {
  row: (label) => element("a", { href: pageAt("/set", { name: label, ...evidenceShown() }), tabIndex: -1 }, breakable(label)),
  cell: (_heatmap, label, contrast) => pageAt("/set", { name: label, ...evidenceShown(), contrast: fullName(about.contrasts[contrast]) }),
  column: (index) => pageAt("/experiment", { name: about.contrasts[index].experiment, contrast: about.contrasts[index].contrast }),
};

document.addEventListener("click", (event) => {
  const source = event.target.closest("svg [data-href]");
  if (source && !(event.detail && dragged > 4)) location.assign(source.dataset.href);
});
