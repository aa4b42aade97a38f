// An address names an element, and then more about the place: #up-1&contrast=lab/heat&gene=HSP12.
// `row` is a row of the table or heatmap, `gene` is marked, and `find` is in the open search.

function placeOf(hash) {
  const [target, ...rest] = hash.slice(1).split("&");
  return { target, ...Object.fromEntries(new URLSearchParams(rest.join("&"))) };
}

// Without a contrast of its own, a place is in the one with this index.
function address({ target = "", ...more }, contrast = shownContrast()) {
  more.contrast ??= options[contrast]?.value;
  const given = Object.entries(more).filter(([, value]) => value);
  return `#${target}${given.length ? "&" : ""}${new URLSearchParams(given)}`;
}

const rowKey = (row) => (row.table === "modules" ? `${row.side}-${row.module}` : `${row.side} ${row.name}`);

function placeOfRow(row) {
  if (row.table === "modules") return { target: row.prefix + rowKey(row) };
  return { target: `${row.prefix}${row.table}-table`, row: rowKey(row) };
}

const rowLink = (text, row, gene) => link(text, address({ ...placeOfRow(row), gene }, row.contrast));

function geneLink(symbol) {
  return element("a", { className: "gene", href: address({ find: symbol }), dataset: { gene: symbol } }, symbol);
}

// A copied link must open this contrast, whichever one the report starts with.
function nameContrastInLinks() {
  for (const anchor of document.querySelectorAll("#contrast a[href^='#'], header nav a")) {
    anchor.href = address({ ...placeOf(anchor.hash), contrast: undefined });
  }
}
