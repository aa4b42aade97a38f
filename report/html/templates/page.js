// Showing the place that the address names, and following links.

const firstContrast = shownContrast();
let visits = 0;

function prepareContrast() {
  nameContrastInLinks();
  linkOtherExperiments();
  prepareFigures(byId("contrast"));
  buildTables(byId("contrast"));
}

function openContrast(index, html) {
  // This is the page's own HTML, escaped when the report was written.
  byId("contrast").innerHTML = html;
  byId("contrast").dataset.index = index;
  options[index].selected = true;
  prepareContrast();
}

async function elementOfCell({ heatmap, row: label }) {
  const data = about.heatmaps[heatmap];
  const row = data?.labels.indexOf(label) ?? -1;
  if (row < 0) return null;
  const score = data.scores[row][data.contrasts.indexOf(shownContrast())] ?? null;
  const finding = findingOf(heatmap, label, score);
  if (finding) return elementAt(placeOfRow(finding));
  await describeCell(heatmap, label, score, data.genes[row]);
  byId("cell").hidden = false;
  return byId("cell");
}

function elementAt(place) {
  if (place.target === "cell") return elementOfCell(place);
  if (place.target === "module") {
    // The site knows a module by its number and label, and not by its run's place in the report.
    const row = tables.modules.rows.find((own) => own.contrast === shownContrast() && rowKey(own) === place.row && own.label === place.label);
    return row ? elementAt(placeOfRow(row)) : byId("modules");
  }
  const target = byId(place.target);
  if (target) return (place.row && views.get(target)?.reveal(place.row)) || target;
  // A module that is not drawn has its row in the table.
  const [, prefix, key] = place.target.match(/^(run\d+-|)(\w+-\d+)$/) ?? [];
  return views.get(byId(`${prefix}modules-table`))?.reveal(key);
}

const foldable = () => [...document.querySelectorAll("main details")];
const anchors = () => [...document.querySelectorAll("main :is(a, [data-href])")];

// The history keeps how far the page was scrolled and unfolded, and the focus, for Back and reloads.
function rememberView() {
  if (document.body.ariaBusy) return;
  history.replaceState({ top: scrollY, open: foldable().map((part) => part.open), focus: anchors().indexOf(document.activeElement) }, "");
}

function restoreView({ top, open, focus }) {
  foldable().forEach((part, i) => (part.open = open[i] ?? part.open));
  heatmaps.filter((container) => container.open).forEach(buildHeatmap);
  anchors()[focus]?.focus({ preventScroll: true });
  scrollTo(0, top);
}

function arriveAt(target) {
  for (let part = target; (part = part.parentElement.closest("details")); ) part.open = true;
  target.classList.toggle("arrived", target.matches("article, tr"));
  target.scrollIntoView({ block: target.matches("tr") ? "center" : "start" });
}

async function showPlace(takeFocus = true) {
  const [place, view, visit] = [placeOf(location.hash), history.state, ++visits];
  document.body.ariaBusy = "true";
  const named = options.findIndex((option) => option.value === place.contrast);
  const index = named < 0 ? firstContrast : named;
  const html = index === shownContrast() ? null : await unpack(index).text();
  if (visit !== visits) return;
  if (html) openContrast(index, html);
  byId("cell").hidden = true;
  document.querySelector(".arrived")?.classList.remove("arrived");
  const isLost = Boolean(place.contrast) && !about.contrasts.some((own) => own.name === place.contrast);
  byId("lost").hidden = !isLost;
  byId("lost").textContent = `This report has no contrast ${place.contrast}, which the link names.`;
  const target = isLost ? byId("lost") : await elementAt(place);
  if (target) arriveAt(target);
  if (target && takeFocus) focusOn(target);
  if (view || !target) restoreView(view ?? { top: 0, open: [] });
  byId("search").value = place.find ?? place.gene ?? "";
  byId("found").hidden = true;
  markGene(place.gene ?? null);
  if (place.find) await showSearch();
  if (visit === visits) document.body.ariaBusy = null;
}

function go(href, takeFocus) {
  rememberView();
  history.pushState(null, "", href);
  showPlace(takeFocus);
}

document.addEventListener("click", (event) => {
  const source = event.target.closest("a[href^='#'], [data-href], [data-gene]");
  const wasDragged = event.detail && dragged > 4 && source?.closest("svg");
  if (!source || wasDragged || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (source.dataset.gene) findGene(source.dataset.gene, source);
  else go(address(placeOf(source.dataset.href ?? source.hash)));
});

byId("choice")?.addEventListener("change", ({ target }) => {
  // Stay in the same section, so that contrasts can be compared by stepping through them.
  const sections = [...byId("contrast").querySelectorAll("section[id]")];
  const current = sections.findLast((section) => section.getBoundingClientRect().top < innerHeight / 3);
  go(address({ target: current?.id ?? "summary", contrast: target.value, gene: markedGene }), false);
});

byId("copy").addEventListener("click", (event) => {
  getSelection().selectAllChildren(byId("paragraph"));
  copyText(event.target, byId("paragraph").innerText);
});

history.scrollRestoration = "manual";
addEventListener("popstate", () => showPlace());
addEventListener("scrollend", rememberView);
startHeatmaps();
buildTables(byId("identifiers"));
prepareContrast();
if (location.hash || history.state) await showPlace();
document.body.dataset.ready = "";
