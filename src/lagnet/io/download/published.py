"""The networks and tickers that Cornell, Mitchell and Roughan published, from pinned commits."""

from pathlib import Path
from typing import Any

from lagnet.io.download.client import Client
from lagnet.io.download.receipts import store

REPOSITORY = "Cameroncornell/causal-networks-cryptocurrency"
EARLIER, LATER = (
    "67535f2ed506d5dcbb1ee26b8c61046e9fba739b",
    "f8f0d17fa2f4b4665c61e98881f06f08957e6a7f",
)
NODES = 261
FILES = {  # each file's place in the repository, and its edges
    "VAR_network_paper1.adjlist": (f"{LATER}/VAR_network_paper1.adjlist", 2555),
    "Corr_network.adjlist": (f"{EARLIER}/Corr_network.adjlist", 16196),
    "TE_network_paper1.adjlist": (f"{LATER}/TE_network_paper1.adjlist", 32340),
    "tickers.txt": (f"{LATER}/correlation_matrix.csv", 0),
}


def download_published(folder: Path, settings: dict[str, Any]) -> None:
    """Fetch those of `FILES` that `folder` lacks."""
    client = Client(settings)

    def fetch(name: str) -> None:
        place, edges = FILES[name]
        url = f"{settings['github_url'].rstrip('/')}/{REPOSITORY}/{place}"

        def checked(body: bytes) -> bytes:
            return _network(body, edges) if edges else _tickers(body)

        store(folder / name, checked(client.need(url, checked)), url)

    client.each(
        fetch, [name for name in FILES if not (folder / name).exists()], "Published networks"
    )


def _network(body: bytes, edges: int) -> bytes:
    lines = [[*map(int, line.partition(b"#")[0].split())] for line in body.splitlines()]
    sizes = [len(line) - 1 for line in lines if line]
    if (len(sizes), sum(sizes)) != (NODES, edges):
        raise ValueError(f"it should have {NODES} nodes and {edges} edges")
    return body


def _tickers(matrix: bytes) -> bytes:
    header, *rows = matrix.splitlines() or [b""]
    tickers = header.split(b",")[1:]
    if len(tickers) != NODES or not rows:
        raise ValueError(f"its header should have {NODES} tickers")
    return b"\n".join(tickers) + b"\n"
