// Navigation between contrasts, and to a module or a section.

let wantedContrast = shownContrast();

async function openContrast(index) {
  wantedContrast = index;
  if (index === shownContrast()) return;
  const html = await unpack(index);
  if (index !== wantedContrast) return;
  // This is the page's own HTML, escaped when the report was written.
  byId("contrast").innerHTML = html;
  byId("contrast").dataset.index = index;
  byId("choice").selectedIndex = index;
  markGene();
  await buildTables(byId("contrast"));
}

// A module that is not drawn is shown in the table.
async function rowOf(contrast, key) {
  const row = (await pageTables).modules.rows.find((row) => row.contrast === contrast && moduleKey(row) === key);
  const filter = document.querySelector(`[data-table=modules][data-prefix="${row.prefix}"] input`);
  filter.value = `${row.direction} ${row.label}`;
  filter.dispatchEvent(new Event("input"));
  return byId(`${row.prefix}all-modules`);
}

async function navigate(contrast, target) {
  byId("found").hidden = true;
  await openContrast(contrast);
  if (contrast !== shownContrast()) return;
  const destination = byId(target) ?? (await rowOf(contrast, target));
  const folded = destination.closest("details");
  if (folded) folded.open = true;
  document.querySelector(".arrived")?.classList.remove("arrived");
  if (destination.matches(".module")) destination.classList.add("arrived");
  destination.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const source = event.target.closest("a[href^='#'], [data-target], [data-gene]");
  if (!source || (dragged > 4 && source.closest("svg"))) return;
  event.preventDefault();
  const { gene, contrast = shownContrast(), target = source.hash?.slice(1) } = source.dataset;
  if (gene) findGene(gene);
  else if (target.startsWith("contrast-")) navigate(Number(target.split("-")[1]), "summary");
  else navigate(Number(contrast), target);
});

byId("choice")?.addEventListener("change", (event) => {
  // Stay in the same section, so that contrasts can be compared by stepping through them.
  const sections = [...byId("contrast").children];
  const current = sections.findLast((section) => section.getBoundingClientRect().top < innerHeight / 3);
  navigate(event.target.selectedIndex, current?.id ?? "summary");
});

byId("copy").addEventListener("click", async () => {
  getSelection().selectAllChildren(byId("paragraph"));
  const copied = await navigator.clipboard?.writeText(byId("paragraph").innerText).then(() => true, () => false);
  byId("copy").textContent = copied ? "Copied" : "Selected: now copy it";
});

buildTables(document);
