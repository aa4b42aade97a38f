// The genes and the other rows of the user's files, under all their names, and their values.

const PROBLEMS = {
  unmapped: "matches no gene in the graph, so it was not analysed",
  ambiguous: "matches several genes, so it was not analysed",
  damaged: "was damaged by a spreadsheet, so it was not analysed",
};
const withoutVersion = (name) => name.replace(/(?<=\d{5})\.\d+$/, "");
const nameKey = (name) => withoutVersion(name.toLowerCase());

class GeneData {
  // For each name, its entries: under 0 by symbol, under 1 by identifier and under 2 by alias.
  names = new Map();
  // For each symbol, the rows of results that hold it.
  findings = new Map();

  constructor({ organisms, experiments, contrasts }, numbers) {
    Object.assign(this, { organisms, experiments, contrasts, numbers });
    for (const [organism, genes] of Object.entries(organisms)) {
      genes.forEach(([symbol, name, identifiers, aliases], index) => {
        const gene = { organism, index, symbol, name, rows: [] };
        [[symbol], identifiers, aliases].forEach((names, kind) => this.addNames(names, kind, gene));
      });
    }
    for (const [experiment, { others }] of Object.entries(experiments)) this.addRows(experiment, others);
    for (const { rows } of Object.values(tables)) {
      for (const row of rows) for (const symbol of row.genes ?? (row.kind === "gene" ? [row.name] : [])) this.addFinding(symbol, row);
    }
  }

  addNames(names, kind, entry) {
    for (const name of names) {
      const key = nameKey(name);
      if (!this.names.has(key)) this.names.set(key, []);
      (this.names.get(key)[kind] ??= new Set()).add(entry);
    }
  }

  addRows(experiment, others) {
    const contrast = about.contrasts.findIndex((own) => own.experiment === experiment);
    const start = this.organisms[about.contrasts[contrast].organism].length;
    others.forEach(([symbol, status, candidates, identifiers], i) => {
      const row = { experiment, index: start + i, status, candidates, identifiers };
      if (symbol) return this.geneCalled(symbol, contrast)?.rows.push(row);
      this.addNames(identifiers, 1, row);
      this.addNames(candidates.split(";").filter(Boolean), 0, row);
    });
  }

  addFinding(symbol, row) {
    if (!this.findings.has(symbol)) this.findings.set(symbol, []);
    this.findings.get(symbol).push(row);
  }

  geneCalled(symbol, contrast) {
    const entries = [...(this.names.get(nameKey(symbol))?.[0] ?? [])];
    return entries.find((entry) => entry.symbol === symbol && entry.organism === about.contrasts[contrast].organism);
  }

  // The contrasts that could have measured a gene or a row.
  contrastsOf(entry) {
    const has = (own) => own.organism === entry.organism || own.experiment === entry.experiment;
    return [...about.contrasts.keys()].filter((contrast) => has(about.contrasts[contrast]));
  }

  // A contrast's columns, by name. The first `genes` numbers of each are those of genes.
  columnsOf(contrast) {
    const { organism, experiment } = about.contrasts[contrast];
    const { start, columns } = this.contrasts[contrast];
    const genes = this.organisms[organism].length;
    const length = genes + this.experiments[experiment].others.length;
    const arrays = columns.map((name, i) => [name, this.numbers.subarray(start + i * length, start + (i + 1) * length)]);
    return { genes, ...Object.fromEntries(arrays) };
  }

  // A gene's rank in its direction, by value and then by fold change. Tied genes share their last rank.
  rankOf(index, contrast) {
    const { genes, value, effect } = this.columnsOf(contrast);
    const turn = about.contrasts[contrast].signed ? (number) => number * Math.sign(value[index]) : Math.abs;
    const [own, tieBreak] = [turn(value[index]), (i) => turn(effect?.[i] || 0)];
    let rank = 0;
    for (let i = 0; i < genes; i++) {
      const other = turn(value[i]);
      if (other > own || (other === own && tieBreak(i) >= tieBreak(index))) rank++;
    }
    return rank;
  }
}

let loadedGenes;
const geneData = () => (loadedGenes ??= Promise.all([unpack("genes").json(), unpack("numbers").arrayBuffer()])
  .then(([names, numbers]) => new GeneData(names, new Float32Array(numbers))));

// Say what a gene or a row has in one contrast, or why it has nothing.
function valueText(data, entry, contrast) {
  const { experiment, statistic, unranked, signed, words } = about.contrasts[contrast];
  const { value, effect, log10_padj: logs } = data.columnsOf(contrast);
  const { cutoff } = data.contrasts[contrast];
  const own = value[entry.index];
  const hasRow = !entry.symbol || data.experiments[experiment].has[entry.index] === "1";
  const side = !signed ? "abs" : own < 0 ? "down" : "up";
  if (Number.isNaN(own)) return hasRow ? "its row has no value, so it was not ranked" : "no row of this table matches it";
  if (unranked) return own ? words[side] : "in the background, but not in the list";
  if (!hasRow) return "only in the background, so it counts as unchanged";
  if (cutoff && !own) return `${statistic} within ±${brief(cutoff)}; this large report holds only the stronger values`;
  const parts = [`${statistic} ${brief(own)}`];
  if (effect && !Number.isNaN(effect[entry.index])) parts.push(`log fold change ${brief(effect[entry.index])}`);
  if (logs && !Number.isNaN(logs[entry.index])) parts.push(`adjusted p ${probability(10 ** logs[entry.index])}`);
  if (own && entry.symbol) parts.push(`rank ${whole(data.rankOf(entry.index, contrast))}${signed ? ` ${side}` : ""}`);
  return parts.join(", ");
}
