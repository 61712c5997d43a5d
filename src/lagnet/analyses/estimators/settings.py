"""The stage's settings."""

from pydantic import Field

from lagnet.analyses.settings import Section


class EstimatorSettings(Section):
    """The comparison of estimators on planted networks."""

    key = "estimators"
    replicates: int = Field(
        3,
        ge=1,
        le=1000,
        description="Planted markets of each variant. Each has at most 200 of the study's coins "
        "and its last 8,760 observations.",
    )
