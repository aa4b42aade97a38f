// The heatmaps across contrasts. They are tables, so that names stay in view at any size.
// The report and the site each define `about`, with the data, and `heatmapLinks`.

const HEATMAP_ROWS = 20;
const PRINTED_COLUMNS = 20;
const NUMBERED_COLUMNS = 27;
const CELL_WIDTH = 24;
const LINE_LENGTH = 32;
const LEADING_GENES = 12;

// The groups of a heatmap's columns whose names have all these words.
function columnGroups(data, words) {
  const positions = new Map(data.contrasts.map((contrast, position) => [contrast, position]));
  return about.groupings[byId("grouping").selectedIndex].map(([name, contrasts, names, fullNames]) => ({
    name,
    columns: contrasts
      .map((contrast, i) => ({ contrast, position: positions.get(contrast), name: names[i], fullName: fullNames[i] }))
      .filter(({ position, fullName }) => position >= 0 && words.every((word) => fullName.toLowerCase().includes(word))),
  })).filter((group) => group.columns.length);
}

const scoreText = (score) => (score === null ? "not scored" : `score ${brief(score)}`);

function heatmapCell(name, row, column, numbered) {
  const { labels, scores, limit } = about.heatmaps[name];
  const score = scores[row][column.position];
  const href = heatmapLinks.cell(name, labels[row], column.contrast);
  const tip = `${labels[row]}\n${column.fullName}\n${scoreText(score)}`;
  const text = numbered && score !== null ? brief(Math.round(score)) : "";
  const cell = element("td", { className: column.first ? "first" : "" }, element("a", { href, dataset: { tip } }, text));
  const share = (Math.min(Math.max(score / limit, -1), 1) + 1) / 2;
  if (score !== null) [cell.style.background, cell.style.color] = about.scale[Math.round(share * (about.scale.length - 1))];
  return cell;
}

function heatmapTable(name, rows, groups) {
  const { labels, genes } = about.heatmaps[name];
  // A group that is too narrow for its name has it in the names of its columns.
  const isWide = (group) => 7 * group.name.length <= CELL_WIDTH * group.columns.length;
  const sizeOf = (own) => own.flatMap((group) => group.columns).length;
  const mostAreWide = 2 * sizeOf(groups.filter(isWide)) > sizeOf(groups);
  const fits = (group) => mostAreWide && isWide(group);
  const named = groups.some((group) => group.name);
  const columns = groups.flatMap((group) => group.columns.map((column, i) => (
    { ...column, first: named && !i, shown: fits(group) ? column.name : column.fullName }
  )));
  const spans = groups.map((group) => element(
    "th", { colSpan: group.columns.length, scope: "colgroup", className: "first" }, element("span", {}, fits(group) ? group.name : ""),
  ));
  const heads = columns.map((column) => element(
    "th", { scope: "col", className: column.first ? "first" : "", dataset: { tip: column.fullName } },
    element("a", { href: heatmapLinks.column(column.contrast), tabIndex: -1 }, column.shown),
  ));
  // In print, a browser cannot find the width of vertical text by itself.
  heads.forEach((head, i) => head.style.setProperty("--lines", Math.ceil(columns[i].shown.length / LINE_LENGTH)));
  const lines = rows.map((row) => element("tr", {},
    element("th", { scope: "row", dataset: { tip: `${labels[row]}\n${genes[row].slice(0, LEADING_GENES).join(", ")}` } }, heatmapLinks.row(name, labels[row])),
    columns.map((column) => heatmapCell(name, row, column, columns.length <= NUMBERED_COLUMNS)),
  ));
  const headRows = [...(named && groups.some(fits) ? [spans] : []), heads].map((cells) => element("tr", {}, element("td"), cells));
  const table = element("table", { className: "heatmap" }, element("thead", {}, headRows), element("tbody", {}, lines));
  makeFocusable(table);
  return table;
}

// Paper cannot scroll, so the columns are printed in several tables.
function inPages(groups) {
  const columns = groups.flatMap((group) => group.columns);
  return Array.from({ length: Math.ceil(columns.length / PRINTED_COLUMNS) }, (_, page) => {
    const own = new Set(columns.slice(page * PRINTED_COLUMNS, (page + 1) * PRINTED_COLUMNS));
    return groups.map(({ name, columns }) => ({ name, columns: columns.filter((column) => own.has(column)) }))
      .filter((group) => group.columns.length);
  });
}

function colourKey(limit) {
  const bar = element("i");
  bar.style.background = `linear-gradient(90deg, ${about.scale.map(([colour]) => colour)})`;
  return element("span", { className: "key muted" }, `≤ ${brief(-limit)}`, bar, `≥ ${brief(limit)}`);
}

function buildHeatmap(container) {
  if (views.has(container)) return;
  const name = container.dataset.heatmap;
  const data = about.heatmaps[name];
  const [rowBox, columnBox] = [filterBox("Filter sets"), filterBox("Filter contrasts")];
  const [scroll, tally] = [element("div", { className: "scroll" }), element("span", { className: "muted", role: "status" })];
  let first = 0;
  const turn = (text, step) => button(text, () => {
    first += step;
    draw();
    if (document.activeElement.disabled) (step > 0 ? previous : next).focus();
  });
  const [previous, next] = [turn("Previous rows", -HEATMAP_ROWS), turn("Next rows", HEATMAP_ROWS)];
  const groups = () => columnGroups(data, wordsOf(columnBox.value.toLowerCase()));

  function rows() {
    const words = wordsOf(rowBox.value.toLowerCase());
    return [...data.labels.keys()].filter((row) => words.every((word) => data.labels[row].toLowerCase().includes(word)));
  }

  function draw(onPaper) {
    const [passing, own] = [rows(), groups()];
    const shown = passing.slice(first, first + HEATMAP_ROWS);
    const sum = (row) => data.scores[row].reduce((total, score) => total + score, 0);
    shown.sort((a, b) => (sum(a) < 0) - (sum(b) < 0));
    scroll.replaceChildren(...(onPaper ? inPages(own) : [own]).map((page) => heatmapTable(name, shown, page)));
    const columns = own.reduce((total, group) => total + group.columns.length, 0);
    tally.textContent = `Rows ${whole(first + Boolean(shown.length))} to ${whole(first + shown.length)} of ${whole(passing.length)}, `
      + `the strongest first; ${whole(columns)} of ${counted(data.contrasts.length, "contrast")}`;
    previous.disabled = !first;
    next.disabled = first + HEATMAP_ROWS >= passing.length;
  }

  function lines() {
    const columns = groups().flatMap((group) => group.columns);
    const line = (row) => [data.labels[row], ...columns.map((column) => data.scores[row][column.position])];
    return [["label", ...columns.map((column) => column.fullName)], ...rows().map(line)];
  }

  const tools = element("div", { className: "tools" }, rowBox, columnBox, exportButtons(name, lines), colourKey(data.limit));
  container.append(element("div", { className: "table" }, tools, scroll, element("div", { className: "tools" }, previous, next, tally)));
  container.oninput = () => {
    first = 0;
    draw();
  };
  views.set(container, { draw });
  draw();
}

const heatmaps = [...document.querySelectorAll("[data-heatmap]")];

function startHeatmaps() {
  for (const container of heatmaps) {
    container.ontoggle = () => buildHeatmap(container);
    if (container.open) buildHeatmap(container);
  }
  byId("grouping")?.addEventListener("change", () => heatmaps.forEach((container) => views.get(container)?.draw()));
}
