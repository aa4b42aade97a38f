// What is typed into a table's filters, as tests of a row.

const CATEGORIES = ["direction", "status", "kind", "matched_by", "organism"];
const P_COLUMNS = ["q_value", "p_adjusted", "p_labels", "score"];
const WHOLE_ROW = Symbol("the text of all cells");
const COMPARISONS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "=": (a, b) => a === b,
};
const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const COMPARISON = new RegExp(`^(<=|>=|<|>|=)?(${NUMBER})$`);
const RANGE = new RegExp(String.raw`^(${NUMBER})\.\.(${NUMBER})$`);

const normalised = (text) => text.toLowerCase().replaceAll("−", "-").replaceAll("≤", "<=").replaceAll("≥", ">=")
  .replace(/(?<=[<>=])\s+/g, "").replace(/(?<=\d),(?=\d{3}\b)/g, "");
const wordsOf = (text) => text.split(/\s+/).filter(Boolean);

// A number is compared, a category must be equal, a list must have the item, and text contain it.
function cellTest(column, word) {
  const [, low, high] = word.match(RANGE) ?? [];
  const [, operator = "=", limit] = word.match(COMPARISON) ?? [];
  const text = word.replace(/^=/, "");
  return (row) => {
    const cell = row[column];
    if (typeof cell === "number") {
      return low ? cell >= Number(low) && cell <= Number(high) : COMPARISONS[operator](cell, Number(limit));
    }
    if (Array.isArray(cell)) return cell.some((item) => String(item).toLowerCase() === text);
    const own = String(cell ?? "").toLowerCase();
    return CATEGORIES.includes(column) ? own.startsWith(text) : own.includes(text);
  };
}

const columnTests = (column, typed) =>
  (CATEGORIES.includes(column) ? [typed.toLowerCase()] : wordsOf(normalised(typed))).filter(Boolean).map((word) => cellTest(column, word));

// The column that a bare comparison, such as <0.01, is about.
const mainColumn = (columns) => P_COLUMNS.find((name) => columns.includes(name));

// The box above a table takes words, comparisons, and either after a column's name: size>20.
function boxTests(typed, columns, rows) {
  const names = columns.map((name) => name.toLowerCase());
  let text = normalised(typed);
  for (const name of names) text = text.replaceAll(new RegExp(String.raw`\b(?<=${name.replace(/\W/g, ".")})\s+(?=[<>=])`, "g"), "");
  return wordsOf(text).map((word) => {
    const [, name, rest] = word.match(/^(\w*)(?::|(?=[<>=]))(.+)$/) ?? [];
    const named = name === "" ? mainColumn(columns) : columns[names.indexOf(name)];
    if (named) return cellTest(named, rest);
    const category = CATEGORIES.find((column) => columns.includes(column) && rows.some((row) => row[column] === word));
    if (category || ["up", "down"].includes(word) && columns.includes("direction")) return cellTest(category ?? "direction", word);
    return (row) => (row[WHOLE_ROW] ??= columns.map((column) => row[column]).join(" ").toLowerCase()).includes(word);
  });
}
