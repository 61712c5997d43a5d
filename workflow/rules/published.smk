# The `published` study starts at the authors' adjacency matrices.

from lagnet.networks.registry import PAPER_METHODS

EDGES = expand("results/<study>/networks/{m}/classical/edges.csv", m=PAPER_METHODS)
GRAPHS = expand("results/<study>/networks/{m}/classical/network.graphml", m=PAPER_METHODS)

stage("returns", left_out=NO_PRICES)
stage("networks", files=[*EDGES, *GRAPHS])


rule download_published:
    localrule: True
    input:
        restart=RESTART,
    output:
        manifest="results/<study>/inputs/published.json",
    log:
        "results/<study>/logs/download_published.log",
    params:
        settings=settings("data"),
        raw=download_checksums(GENERAL.data / "published"),
        files=named_files,
    shell:
        script("download_published")


rule published_networks:
    input:
        manifest="results/<study>/inputs/published.json",
    output:
        edges=EDGES,
        graphs=GRAPHS,
        adjacencies="results/<study>/networks/adjacencies.pkl",
        capitalisation="results/<study>/returns/capitalisation.pkl",
        numbers="results/<study>/numbers/networks.json",
    log:
        "results/<study>/logs/published_networks.log",
    benchmark:
        "results/<study>/logs/published_networks.tsv"
    params:
        settings=settings("data"),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("published")
