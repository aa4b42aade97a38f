// The genes within some hops of a gene, and what links them.
// A hop is a shared term, substrate or gene set, or an interaction. `via` is a gene one hop
// nearer, and `size` counts the genes of the most specific link, which comes first in `evidence`.
//   $gene            An id or a symbol.
//   $hops = 1        The maximum number of hops. From 0 to 20.
//   $max_size = 100  Skip evidence with more genes, and do not expand genes with more partners.
//   $taxon = null    The organism, as an NCBI id in quotes.
// :param {gene: "CIT1", hops: 1, max_size: 100, taxon: null}
MATCH (gene:Gene)
WHERE (gene.id = $gene OR (gene.symbol = $gene AND gene.retired IS NULL))
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH DISTINCT gene
// Each hop adds the groups of genes that are linked to those of the hop before.
UNWIND reduce(groups = [{hop: 0, genes: [gene]}], hop IN range(1, toInteger($hops)) | groups + COLLECT {
  WITH COLLECT {
    UNWIND [group IN groups WHERE group.hop = hop - 1] AS group
    UNWIND group.genes AS near
    RETURN DISTINCT near
  } AS frontier
  CALL (gene, frontier) {
    UNWIND frontier AS near
    MATCH (near)-[link:ANNOTATED_WITH|ACTS_ON|MEMBER_OF]->(evidence:Term|Substrate|GeneSet)
    WHERE coalesce(link.codes, []) <> ['ND']
      AND NOT coalesce(evidence.retired OR evidence.obsolete OR evidence.root, false)
    WITH DISTINCT evidence
    WITH coalesce(evidence.name, evidence.id) AS name, COLLECT {
      MATCH (evidence)<-[link:ANNOTATED_WITH|ACTS_ON|MEMBER_OF]-(other:Gene)
      WHERE other.taxon = gene.taxon AND other.retired IS NULL
        AND coalesce(link.codes, []) <> ['ND']
      RETURN DISTINCT other LIMIT toInteger($max_size) + 1
    } AS genes
    WHERE size(genes) <= $max_size
    RETURN name, genes, size(genes) AS size, [near IN genes WHERE near IN frontier] AS via
    UNION ALL
    UNWIND frontier AS near
    WITH near, COLLECT {
      MATCH (near)-[:INTERACTS_WITH]-(other:Gene)
      WHERE other.taxon = gene.taxon AND other.retired IS NULL
      RETURN DISTINCT other
    } AS genes
    WHERE near = gene OR size(genes) <= $max_size
    RETURN 'interacts with ' + near.symbol AS name, genes, 2 AS size, [near] AS via
  }
  RETURN {hop: hop, genes: genes, name: name, size: size, via: via}
}) AS group
WITH gene, group,
  COLLECT { UNWIND group.via AS near RETURN near.symbol ORDER BY near.symbol LIMIT 1 }[0] AS via
UNWIND group.genes AS other
WITH DISTINCT gene, other, group.hop AS hops, group.size AS size, group.name AS name, via
ORDER BY hops, size, name, via
WITH gene, other, collect({hops: hops, size: size, name: name, via: via}) AS links
WITH gene, other, links, links[0] AS best WHERE other <> gene
RETURN other.symbol AS symbol, best.hops AS hops, best.via AS via, best.size AS size,
  [link IN links WHERE link.hops = best.hops | link.name] AS evidence, other.id AS id,
  gene.taxon AS taxon
ORDER BY taxon, hops, size, symbol, id
