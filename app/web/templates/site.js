// Start whatever this page has.

// A cell that holds a node or a map is shown as text.
const plain = (cell) => (cell && typeof cell === "object" && !Array.isArray(cell) ? JSON.stringify(cell) : cell);

function tableRows(container) {
  const { columns, shown, rows, links } = dataIn(container);
  const objects = rows.map((cells) => {
    const row = Object.fromEntries(columns.map((column, i) => [column, Array.isArray(cells[i]) ? cells[i].map(plain) : plain(cells[i])]));
    return Object.assign(row, { [LINKS]: links, side: row.side ?? row.direction });
  });
  return [shown, objects];
}

function keepFiltersInAddress(container) {
  const boxes = [...container.querySelectorAll("[aria-label^='Filter']")];
  const key = (box) => `${container.dataset.table}.${box.ariaLabel.replace(/^Filter (by )?/, "")}`;
  const given = new URLSearchParams(location.search);
  for (const box of boxes) box.value = given.get(key(box)) ?? "";
  container.addEventListener("input", () => setInAddress(boxes.map(key), boxes.map((box) => [key(box), box.value])));
  if (boxes.some((box) => box.value)) container.dispatchEvent(new Event("input"));
}

const pageTables = [...document.querySelectorAll("[data-table]")].map((container) => [container, ...tableRows(container)]);
if (byId("picks")) startPicking(pageTables[0]?.[0], pageTables[0]?.[2] ?? []);
for (const [container, shown, rows] of pageTables) {
  buildTable(container, container.dataset.table, shown, rows, byId("picks") || container.dataset.table === "experiments" ? 50 : undefined);
  keepFiltersInAddress(container);
}
startHeatmaps();
prepareFigures(document);
if (byId("job")) followJob(byId("job"));
// The tables have changed the page's height.
if (location.hash && !scrollY) byId(location.hash.slice(1))?.scrollIntoView();
document.body.dataset.ready = "";
