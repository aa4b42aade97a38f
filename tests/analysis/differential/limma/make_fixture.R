# Simulate two small matrices and record limma's results on them, for ../test_limma.py.
# Run `Rscript make_fixture.R` in this folder. The files were made with limma 3.54.1 and R 4.2.2.
library(limma)
set.seed(1)

genes <- 240
group <- factor(rep(c("control", "treated"), each = 4))
pair <- factor(rep(1:4, 2))
labels <- list(sprintf("g%03d", 1:genes), paste0(group, pair))
change <- outer(c(rnorm(40, 0, 1.5), rep(0, genes - 40)), group == "treated")

save_matrix <- function(values, name) {
  table <- data.frame(gene = labels[[1]], values)
  write.table(table, paste0(name, ".tsv"), sep = "\t", quote = FALSE, row.names = FALSE)
}

run_limma <- function(values, design, trend = FALSE) {
  fit <- eBayes(lmFit(values, design), trend = trend)
  table <- topTable(fit, coef = "grouptreated", number = Inf, sort.by = "none")
  signif(setNames(table[c("logFC", "t", "adj.P.Val")], c("logfc", "t", "padj")), 10)
}

# Log intensities, with a variance for each gene and an effect for each gene and pair.
sd <- sqrt(0.1 * 5 / rchisq(genes, 5))
pair_effects <- matrix(rnorm(genes * 4, 0, 0.2), genes)[, pair]
logs <- rnorm(genes, 8, 2) + change + pair_effects + rnorm(genes * 8, 0, sd)
logs <- matrix(round(logs, 3), genes, dimnames = labels)
save_matrix(logs, "intensities")

# The same with gaps. Gene 1 keeps one sample of each group, and gene 2 has no treated sample.
gaps <- logs
gaps[sample(length(gaps), 80)] <- NA
gaps[1:2, ] <- logs[1:2, ]
gaps[1, -c(1, 5)] <- NA
gaps[2, 5:8] <- NA
save_matrix(gaps, "intensities_with_gaps")

# Negative binomial counts at equal depth, so that the variance of their logs falls with the mean.
means <- 2^(runif(genes, 3, 11) + change)
counts <- rnbinom(genes * 8, mu = means, size = rchisq(genes, 10) * 4)
counts <- matrix(counts, genes, dimnames = labels)
save_matrix(counts, "counts")

unpaired <- model.matrix(~group)
paired <- model.matrix(~ pair + group)
save_matrix(cbind(
  unpaired = run_limma(logs, unpaired),
  paired = run_limma(logs, paired),
  unpaired_gaps = run_limma(gaps, unpaired),
  paired_gaps = run_limma(gaps, paired),
  counts = run_limma(log2(counts + 2), unpaired),
  counts_trend = run_limma(log2(counts + 2), unpaired, trend = TRUE)
), "limma_results")
