// The data that is packed into the report.

function unpack(name) {
  const packed = atob(byId(`packed-${name}`).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const about = await unpack("about").json();
const { glossary, ...tables } = await unpack("tables").json();

// Rows become objects. `side` is a row's direction, and `direction` the word for it in its contrast.
for (const [name, table] of Object.entries(tables)) {
  table.rows = table.rows.map((cells) => {
    const row = { table: name };
    table.columns.forEach((column, i) => (row[column] = cells[i]));
    row.side = row.direction;
    if (row.side) row.direction = about.contrasts[row.contrast].words[row.side];
    return row;
  });
}

const options = [];
for (const option of byId("choice")?.options ?? []) options[option.dataset.index] = option;
const shownContrast = () => Number(byId("contrast").dataset.index);
const contrastName = (index) => options[index]?.text ?? "";
