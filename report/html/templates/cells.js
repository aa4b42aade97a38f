// What a cell of the report's heatmaps opens.

// The findings of the shown contrast that have a cell's name and direction, in these tables.
function findingsLike(label, score, ...names) {
  const side = score < 0 ? "down" : "up";
  const isLike = (row) => row.contrast === shownContrast() && row.side === side && (row.label ?? row.name) === label;
  return names.flatMap((name) => tables[name].rows).filter(isLike);
}

// The finding that a cell stands for, if its contrast has it.
function findingOf(heatmap, label, score) {
  const order = { modules: ["modules"], themes: ["themes", "activity"] }[heatmap] ?? ["activity", "themes"];
  return findingsLike(label, score, ...order)[0];
}

// Describe a cell whose row is no finding of its contrast.
async function describeCell(heatmap, label, score, symbols) {
  const [data, contrast] = [await geneData(), shownContrast()];
  const { value } = data.columnsOf(contrast);
  const genes = symbols.map((symbol) => data.geneCalled(symbol, contrast)).filter((gene) => gene && value[gene.index])
    .sort((a, b) => Math.abs(value[b.index]) - Math.abs(value[a.index])).slice(0, LEADING_GENES);
  const [namesake] = findingsLike(label, score, "modules", "themes", "activity");
  byId("cell").replaceChildren(
    element("h3", {}, `${label} in ${contrastName(contrast)}: ${scoreText(score)}`),
    element("p", {}, `This contrast has no ${heatmap === "modules" ? "module" : "significant set"} of this name and direction in the report.`,
      namesake ? [" It has ", rowLink(`a ${namesake.table === "modules" ? "module" : "set"} of that name`, namesake), "."] : [],
      genes.length ? " These genes of the row changed most in it:" : ""),
    element("ul", {}, genes.map((gene) => element("li", {}, geneLink(gene.symbol), ": ", valueText(data, gene, contrast)))),
  );
}
