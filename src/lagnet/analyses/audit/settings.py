"""The stage's settings."""

from typing import Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from lagnet.analyses.networks.settings import MethodName
from lagnet.analyses.settings import Section
from lagnet.errors import MOST_DRAWS, check_count, check_replicates


class AuditSettings(Section):
    """Calibrated inference, the bootstrap null and stability."""

    key = "audit"
    method: MethodName = Field(
        "weighted_var",
        description="The estimator of the audited edge list. It goes through the bootstrap with "
        "robust errors.",
    )
    control: Literal["fdr", "fwer"] = Field(
        "fdr",
        description="What the audited edge list holds at `level`, the false discovery rate or the"
        " chance of any false edge.",
    )
    level: float = Field(
        0.05,
        gt=0,
        lt=1,
        description="The level of that control, and of the tests against the null.",
    )
    replicates: int = Field(199, ge=1, le=MOST_DRAWS, description="Null markets by wild bootstrap.")
    batch: int = Field(100, ge=1, description="Null markets a job. It changes no result.")
    bounce_replicates: int = Field(
        9,
        ge=1,
        le=10_000,
        description="Null markets with noisy prices, which show the edges that bid-ask bounce "
        "could explain. Each costs one estimate of the audited network.",
    )
    shuffles: int = Field(20, ge=1, le=10_000, description="Null markets by shuffling within days.")
    window: int | None = Field(
        None,
        ge=1,
        description="Observations in a rolling window. By default a quarter of the sample, if "
        "that is twice the VAR's parameters.",
    )

    @model_validator(mode="after")
    def _enough_replicates(self, info: ValidationInfo) -> Self:
        if info.context:  # a job sees only some of the settings
            check_replicates(self.replicates, self.level, "audit.replicates")
            check_count(
                "audit.replicates over audit.batch", -(-self.replicates // self.batch), most=10_000
            )
        return self
