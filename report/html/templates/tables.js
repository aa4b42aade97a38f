// Tables that sort, filter, copy and download. Only the visible rows are in the document.
// The report and the site each define `linker`, which says where a cell's names lead, and `DIGITS`.

const FIRST_ROWS = 10;
const FIRST_GENES = 8;
const FIRST_NAMES = 2;
const PRINTED_ROWS = 30;
const isBlank = (value) => value === null || value === undefined || value === "" || value.length === 0;

// What each table or heatmap that has been built can do, by its container.
const views = new WeakMap();

function formatted(value, column) {
  if (typeof value !== "number") return String(value ?? "");
  if (["p_adjusted", "p_labels", "q_value", "p_value", "padj"].includes(column)) return probability(value);
  if (column === "log10_p") return value.toFixed(1).replace("-", "−");
  if (Number.isInteger(value)) return whole(value).replace("-", "−");
  return String(Number(value.toPrecision(DIGITS))).replace("-", "−");
}

function listCell(names, linked = (name) => name) {
  const cell = element("td", { className: "long genes" });
  const separator = names.some((name) => String(name).includes(" ")) ? "; " : ", ";
  const first = separator === "; " ? FIRST_NAMES : FIRST_GENES;
  const show = (shown) => cell.replaceChildren(...joined(shown.map((name) => linked(String(name))), separator));
  show(names.slice(0, first));
  if (names.length > first) {
    cell.append(" ", button(`and ${names.length - first} more`, () => {
      show(names);
      cell.children[first]?.focus();
    }));
  }
  return cell;
}

function tableCell(row, column) {
  const value = row[column];
  if (value instanceof Node) return element("td", {}, value);
  if (Array.isArray(value)) return listCell(value, linker(row, column));
  const text = formatted(value, column);
  const className = typeof value === "number" ? "number" : isLong(text) ? "long" : "";
  const content = (text && linker(row, column)?.(text)) || breakable(text);
  return element("td", { className: column === "direction" ? row.side : className }, content);
}

function sortedRows(rows, column, sign) {
  return [...rows].sort((first, second) => {
    const [a, b] = [first[column], second[column]];
    if (isBlank(a) || isBlank(b)) return isBlank(a) - isBlank(b);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
}

function asTsv(lines) {
  const text = (cell) => {
    if (typeof cell === "number") return cell;
    const plain = [cell ?? ""].flat().join(";").replace(/[\t\r\n]/g, " ");
    // A spreadsheet would run such text as a formula.
    const inert = plain.replace(/^(?=\s*[-=+@])/, "'");
    return inert.startsWith('"') ? `"${inert.replaceAll('"', '""')}"` : inert;
  };
  return lines.map((cells) => `${cells.map(text).join("\t")}\n`).join("");
}

// The buttons that copy and download all the rows that pass the filters.
function exportButtons(name, lines) {
  return [
    button("Copy", (event) => copyText(event.target, asTsv(lines()))),
    button("Download", () => saveFile(`${name}.tsv`, asTsv(lines()), "text/tab-separated-values")),
  ];
}

const filterBox = (label, placeholder = label) => element("input", { type: "search", placeholder, ariaLabel: label });

function columnFilter(name, rows) {
  const label = `Filter by ${name}`;
  if (!CATEGORIES.includes(name)) return filterBox(label, rows.some((row) => typeof row[name] === "number") ? "< >" : "");
  const values = [...new Set(rows.map((row) => row[name]))].filter(Boolean);
  return element("select", { ariaLabel: label }, new Option("all", ""), values.map((value) => new Option(value)));
}

function buildTable(container, name, allColumns, allRows, firstRows = FIRST_ROWS) {
  const columns = allColumns.filter((column) => allRows.some((row) => !isBlank(row[column])));
  let [rows, limit] = [allRows, firstRows];
  // A column of controls, such as tick boxes, has no data to sort, filter or save.
  const dataColumns = columns.filter((column) => !(rows[0][column] instanceof Node));
  const main = mainColumn(columns);
  const box = filterBox("Filter rows", main ? `Words, or <0.01 for ${main}` : undefined);
  const filters = columns.map((column) => (dataColumns.includes(column) ? columnFilter(column, rows) : element("input", { type: "hidden" })));
  const [body, tally] = [element("tbody"), element("span", { className: "muted", role: "status" })];
  const more = button("Show more", () => {
    const next = limit;
    show((limit *= 4));
    focusOn(body.children[next]);
  });

  function kept() {
    const tests = [...boxTests(box.value, dataColumns, rows), ...filters.flatMap((filter, i) => columnTests(columns[i], filter.value))];
    return rows.filter((row) => tests.every((test) => test(row)));
  }

  // Paper also gets the first rows of each direction and kind, since it has no button for more.
  function show(count, onPaper) {
    const [passing, seen] = [kept(), {}];
    const isFirst = ({ side, kind }) => (seen[side + kind] = (seen[side + kind] ?? 0) + 1) <= PRINTED_ROWS;
    const shown = onPaper ? passing.filter((row, i) => isFirst(row) || i < count) : passing.slice(0, count);
    body.replaceChildren(...shown.map((row) => element("tr", {}, columns.map((column) => tableCell(row, column)))));
    tally.textContent = `${whole(shown.length)} of ${counted(passing.length, "row")}`;
    if (passing.length < rows.length) tally.textContent += `, filtered from ${whole(rows.length)}`;
    more.hidden = passing.length <= count;
  }

  const heads = columns.map((column) => {
    const head = element("th", { scope: "col", className: rows.some((row) => typeof row[column] === "number") ? "number" : "" });
    if (glossary[column]) head.dataset.term = column;
    head.append(!dataColumns.includes(column) ? column : button(column.replace(/^meta_/, ""), () => {
      const sign = head.ariaSort === "ascending" ? -1 : 1;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = sign > 0 ? "ascending" : "descending";
      rows = sortedRows(rows, column, sign);
      show(limit);
    }));
    return head;
  });
  const filterRow = element("tr", { className: "filters" }, filters.map((filter) => element("td", {}, filter)));
  const table = element("table", {}, element("thead", {}, element("tr", {}, heads), filterRow), body);
  const lines = () => [dataColumns, ...kept().map((row) => dataColumns.map((column) => row[column]))];
  const tools = element("div", { className: "tools" }, box, exportButtons(name, lines), tally);
  container.replaceChildren(tools, element("div", { className: "scroll" }, table), more);
  container.oninput = () => show((limit = firstRows));
  views.set(container, {
    kept,
    draw: (onPaper) => show(limit, onPaper),
    // Show the row with this key, whatever the filters were, and return it.
    reveal(key) {
      const index = rows.findIndex((row) => rowKey(row) === key);
      for (const filter of [box, ...filters]) filter.value = "";
      show((limit = Math.max(limit, index + 3)));
      return body.children[index];
    },
  });
  show(limit);
}
