// Functions and data that the other scripts share. The scripts are joined into one module.

const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, so that no name is ever read as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(text, onclick) {
  return element("button", { type: "button", onclick }, text);
}

function link(text, contrast, target) {
  const made = element("a", { href: `#${target}` }, text);
  made.dataset.contrast = contrast;
  return made;
}

const moduleKey = (row) => `${row.prefix}${row.direction}-${row.module}`;

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function unpack(name) {
  const packed = atob(byId(`packed-${name}`).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

// Each table's rows as objects, by column name.
const pageTables = unpack("tables").then((text) => {
  const { glossary, ...tables } = JSON.parse(text);
  for (const table of Object.values(tables)) {
    table.rows = table.rows.map((cells) => {
      const row = {};
      table.columns.forEach((column, i) => (row[column] = cells[i]));
      return row;
    });
  }
  return { glossary, ...tables };
});

const shownContrast = () => Number(byId("contrast").dataset.index);
const contrastName = (index) => byId("choice")?.options[index].text ?? "";
