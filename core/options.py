"""The parameters of each analysis, with their defaults and ranges."""

import math
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from annograph.core.choices import Collapse, Directions, IonMode, Kernel, Scale, Statistic
from annograph.core.errors import InputError

PERMUTATIONS = 1000


class Options(BaseModel):
    """Parameters that are checked once, with an error that names the one at fault."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, **given: Any) -> None:
        try:
            super().__init__(**given)
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0]).replace("_", "-")
            raise InputError(f"{name} cannot be {fault['input']!r}. {fault['msg']}.") from None


class AnalysisOptions(Options):
    direction: Directions = "both"


class EnrichmentOptions(AnalysisOptions):
    """What GiGA and iGA share."""

    alpha: float = Field(default=0.05, gt=0, le=1)
    permutations: int = Field(default=PERMUTATIONS, ge=0, le=1_000_000)
    seed: int = Field(default=0, ge=0, lt=2**63)

    @property
    def relabellings(self) -> int:
        """For the test on samples, which still runs where no genes are shuffled."""
        return self.permutations or PERMUTATIONS

    def check_permutations(self, permutations: int) -> None:
        """Refuse so few permutations that their smallest p-value is above alpha."""
        if permutations < (least := math.ceil(min(1 / self.alpha, 1e18)) - 1):
            raise InputError(
                f"with {permutations:,} permutations no finding can reach --alpha {self.alpha:g}. "
                f"Use --permutations {least} or more, or a larger --alpha."
            )


class GigaOptions(EnrichmentOptions):
    classic: bool = False
    max_size: int = Field(default=40, ge=2, le=100_000)
    max_evidence: int = Field(default=500, ge=2)


class IgaOptions(EnrichmentOptions):
    min_size: int = Field(default=5, ge=1)
    max_size: int = Field(default=500, ge=1)


class KsdOptions(AnalysisOptions):
    classic: bool = False
    kernel: Kernel = "walk"
    a: float = Field(default=2, ge=2)
    p: int = Field(default=1, ge=1, le=100)
    seed: int = Field(default=0, ge=0, lt=2**63)


class PagerankOptions(AnalysisOptions):
    classic: bool = False
    damping: float = Field(default=0.85, gt=0, lt=1)
    generank: bool = False


class ValidateOptions(KsdOptions):
    top: int = Field(default=100, ge=1)
    repeats: int = Field(default=10, ge=2, le=1000)


class SimilarOptions(Options):
    top: int = Field(default=10, ge=1)
    opposite: bool = False
    remove_shared: int = Field(default=0, ge=0, le=20)


class PeakOptions(Options):
    ppm: float = Field(default=5, gt=0, le=1000)
    condensation: bool = False
    ion_mode: IonMode = "neutral"


class EvidenceOptions(Options):
    """Which evidence leaves the graph, and in which form."""

    evidence: tuple[str, ...] = ()
    exclude_codes: tuple[str, ...] = ()
    terms: Literal["direct", "propagated", "close"] = "direct"
    c: float = Field(default=0.2, ge=0, le=1)
    levels: int = Field(default=1, ge=0, le=50)
    through_hubs: bool = False
    """Whether terms are close through an ancestor of any size, as in the KSD paper."""
    pairwise: bool = False


class LoadOptions(Options):
    """How a file of knowledge is read. What is not given is recognised from its content."""

    format: str | None = None
    taxon: str | None = None
    min_score: float | None = None


class AddOptions(Options):
    """How a results table or a sample matrix is read."""

    sheet: str | None = None
    id_column: str | None = None
    columns: tuple[str, ...] = ()
    split_by: str | None = None
    flip: bool = False
    missing: tuple[str, ...] = ()
    """Further cell values that mean "not measured", such as "0"."""
    collapse: Collapse = "strongest"
    scale: Scale | None = None
    group: str | None = None
    control: str | None = None
    within: str | None = None
    block: str | None = None
    contrasts: tuple[str, ...] = ()
    """Each as NAME=(A-B)-(C-D)."""
    merge: tuple[str, ...] = ()
    """Each as OLD=NEW: two spellings of one level in the sample sheet."""
    pool: tuple[str, ...] = ()
    """Columns of the sample sheet that may vary within a group, or "all"."""
    replicate: str | None = None
    """The column of biological replicates, by which cells or technical replicates are summed."""
    statistic: Statistic | None = None
