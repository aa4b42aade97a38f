// The report's tables, and where their names and the heatmaps' cells lead.

const RUN_COLUMNS = ["contrast", "evidence", "prefix"];
const DIGITS = 7;

// Served by the site, the report also links names to the site's pages.
const siteLink = (text, path, values) => (byId("site") ? link(text, `${path}?${new URLSearchParams(values)}`) : undefined);

function linker(row, column) {
  if (column === "genes" || column === "symbol" || (column === "name" && row.kind === "gene")) return geneLink;
  if (column === "label" && row.table === "modules") return (text) => rowLink(text, row);
  if (column === "name" || column === "theme") return (text) => siteLink(text, "/set", { name: text, source: row.evidence ?? "" });
  return undefined;
}

const heatmapLinks = {
  row: (_heatmap, label) => breakable(label),
  cell: (heatmap, label, contrast) => address({ target: "cell", heatmap, row: label }, contrast),
  column: (contrast) => address({ target: "summary" }, contrast),
};

function linkOtherExperiments() {
  for (const mention of document.querySelectorAll("[data-contrast]")) {
    const [name, ...rest] = mention.dataset.contrast.split("/");
    mention.replaceChildren(siteLink(mention.textContent, "/experiment", { name, contrast: rest.join("/") }) ?? mention.textContent);
  }
}

function buildTables(within) {
  for (const container of within.querySelectorAll("[data-table]")) {
    const { table: name, prefix } = container.dataset;
    const { columns, rows } = tables[name];
    const own = columns.includes("contrast") ? rows.filter((row) => row.contrast === shownContrast() && row.prefix === prefix) : rows;
    if (own.length) buildTable(container, name, columns.filter((column) => !RUN_COLUMNS.includes(column)), own);
  }
}

// A module's links become a table when they are first unfolded.
document.addEventListener("toggle", ({ target }) => {
  if (!target.dataset.links || target.querySelector(".table")) return;
  const { genes, links } = JSON.parse(target.dataset.links);
  const rows = links.map(([name, id, members]) => ({ name, id, genes: members.map((i) => genes[i]) }));
  buildTable(target.appendChild(element("div", { className: "table" })), "links", ["name", "id", "genes"], rows);
}, true);
