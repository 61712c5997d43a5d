"""The Snakefile inside a user's own workflow."""

import subprocess
import sys

import pandas as pd
from builds import follow_recipe

from lagnet.market.simulate import simulate_market

OWN_RULE = """
rule both:
    input: expand("results/{study}/networks/var/robust/edges.csv", study=["first", "second"])
    output: "both.txt"
    shell: "cat {input:q} > {output:q}"
"""


def test_it_loads_twice_with_different_studies(tmp_path):
    studies = {"first": 3, "second": 4}
    for name, coins in studies.items():
        simulate_market(coins=coins, hours=300).prices.to_csv(tmp_path / f"{name}.csv")
        (tmp_path / f"{name}.yaml").write_text(f"prices: {name}.csv")
    follow_recipe("projects.md", "Use the rules in another workflow", tmp_path)
    first = (tmp_path / "Snakefile").read_text()
    second = first.replace("first", "second").partition("onstart")[0]
    (tmp_path / "Snakefile").write_text(first + second + OWN_RULE)
    command = [sys.executable, "-m", "snakemake", "both.txt", "--cores", "1"]

    subprocess.run(command, cwd=tmp_path, check=True)
    again = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    for name, coins in studies.items():
        assert pd.read_parquet(tmp_path / f"results/{name}/returns.parquet").shape[1] == coins
    assert (tmp_path / "both.txt").read_text().count("source") == 2
    assert "Nothing to be done" in again.stdout + again.stderr
