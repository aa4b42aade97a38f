"""The papers that a methods paragraph can cite, by their citation in its text."""

REFERENCES = {
    "Ashburner et al. 2000": "Ashburner M et al. (2000) Gene Ontology: tool for the unification of "
    "biology. Nature Genetics 25:25–29. doi:10.1038/75556",
    "Badia-i-Mompel et al. 2022": "Badia-i-Mompel P et al. (2022) decoupleR: ensemble of "
    "computational methods to infer biological activities from omics data. Bioinformatics "
    "Advances 2:vbac016. doi:10.1093/bioadv/vbac016",
    "Benjamini and Hochberg 1995": "Benjamini Y, Hochberg Y (1995) Controlling the false discovery "
    "rate: a practical and powerful approach to multiple testing. Journal of the Royal Statistical "
    "Society B 57:289–300. doi:10.1111/j.2517-6161.1995.tb02031.x",
    "Breitling et al. 2004a": "Breitling R, Amtmann A, Herzyk P (2004a) Graph-based iterative "
    "Group Analysis enhances microarray interpretation. BMC Bioinformatics 5:100. "
    "doi:10.1186/1471-2105-5-100",
    "Breitling et al. 2004b": "Breitling R, Amtmann A, Herzyk P (2004b) Iterative Group Analysis "
    "(iGA): a simple tool to enhance sensitivity and facilitate interpretation of microarray "
    "experiments. BMC Bioinformatics 5:34. doi:10.1186/1471-2105-5-34",
    "Brin and Page 1998": "Brin S, Page L (1998) The anatomy of a large-scale hypertextual Web "
    "search engine. Computer Networks and ISDN Systems 30:107–117. "
    "doi:10.1016/S0169-7552(98)00110-X",
    "Eden et al. 2007": "Eden E, Lipson D, Yogev S, Yakhini Z (2007) Discovering motifs in ranked "
    "lists of DNA sequences. PLoS Computational Biology 3:e39. doi:10.1371/journal.pcbi.0030039",
    "Gao et al. 2009": "Gao C, Dang X, Chen Y et al. (2009) Graph ranking for exploratory gene "
    "data analysis. BMC Bioinformatics 10(Suppl 11):S19. doi:10.1186/1471-2105-10-S11-S19",
    "Langsrud 2005": "Langsrud Ø (2005) Rotation tests. Statistics and Computing 15:53–60. "
    "doi:10.1007/s11222-005-4789-5",
    "Morrison et al. 2005": "Morrison JL, Breitling R, Higham DJ, Gilbert DR (2005) GeneRank: "
    "using search engine technology for the analysis of microarray experiments. BMC "
    "Bioinformatics 6:233. doi:10.1186/1471-2105-6-233",
}
