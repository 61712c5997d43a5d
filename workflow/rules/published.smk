# The `published` study starts at the authors' adjacency matrices.

from lagnet.networks.registry import PAPER_METHODS


include: "download.smk"


EDGES = expand(f"{RESULTS}/networks/{{method}}/classical/edges.csv", method=PAPER_METHODS)
GRAPHS = expand(f"{RESULTS}/networks/{{method}}/classical/network.graphml", method=PAPER_METHODS)

stage("returns", left_out=NO_PRICES)
stage("networks", files=[*EDGES, *GRAPHS])


rule published_networks:
    input:
        manifest=rules.download_published.output.manifest,
    output:
        edges=EDGES,
        graphs=GRAPHS,
        adjacency=ADJACENCY,
        capitalisation=CAPITALISATION,
        numbers=numbers("networks"),
    log:
        logs("published_networks"),
    params:
        **step("published", folder=os.path.join(SETTINGS["data"], "published")),
    resources:
        **sized(),
    shell:
        RUN
