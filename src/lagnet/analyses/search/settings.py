"""The stage's settings."""

from typing import Literal

from pydantic import Field

from lagnet.analyses.settings import Section


class SearchSettings(Section):
    """The search for the lags, coins and links that belong in the VAR."""

    key = "search"
    max_lags: int = Field(2, ge=1, le=24, description="The longest lag that a candidate may use.")
    max_order: int = Field(
        6,
        ge=1,
        le=48,
        description="Criteria by lag go up to this order, or to the highest that leaves two rows "
        "a parameter.",
    )
    criterion: Literal["aic", "bic", "hqc", "fpe"] = Field(
        "bic", description="What the search minimises."
    )
    max_coins: int = Field(
        300,
        ge=2,
        le=20_000,
        description="The most coins searched. Of a wider panel the largest are taken, or the "
        "first if their sizes are unknown.",
    )
    evaluations: int = Field(
        1000,
        ge=100,
        le=10_000_000,
        description="Each search's budget, in candidates fitted for every equation. Scoring all "
        "of a candidate's neighbours counts as five.",
    )
    starts: int = Field(
        3,
        ge=1,
        le=1000,
        description="Independent starts. Each is a job with its own seed. It runs the hybrid in "
        "a report and all five methods in the replication.",
    )
    replicates: int = Field(
        3,
        ge=1,
        le=10_000,
        description="Null markets that are searched in the same way, to count the links that "
        "chance gives.",
    )
    threads: int = Field(
        1,
        ge=1,
        le=1024,
        description="BLAS threads in each job, which Snakemake takes from its cores. Above 1, the"
        " last digits may depend on the core count.",
    )
