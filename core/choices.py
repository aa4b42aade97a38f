"""The fixed choices of options. Light to import, so that `--help` can list them."""

from typing import Literal

Direction = Literal["up", "down", "abs"]
Directions = Literal["up", "down", "both", "abs"]
Kernel = Literal["walk", "laplacian", "complement", "diffusion", "pseudoinverse"]
Collapse = Literal["strongest", "mean", "median"]
Scale = Literal["counts", "linear", "log", "ln", "log10"]
Statistic = Literal["logfc", "t", "moderated-t", "rank-products"]
IonMode = Literal["neutral", "positive", "negative"]
FigureFormat = Literal["svg", "pdf", "png"]
