# One job a network, and one that turns their t-values into edges.

from lagnet.networks.registry import PAPER_METHODS

wanted = [*SETTINGS["networks"]["extra_methods"], SETTINGS["audit"]["method"]]
EXTRA_METHODS = [method for method in dict.fromkeys(wanted) if method not in PAPER_METHODS]
MODEL = ["networks.lags", "networks.controls"]  # the settings that define the regression
CONTROLS = fingerprint(SETTINGS["networks"]["controls"])
NETWORK_FOLDERS = [f"{m}/{errors}" for m in PAPER_METHODS for errors in ("classical", "robust")]
NETWORK_FOLDERS += [f"{method}/robust" for method in EXTRA_METHODS]
EDGES = expand(f"{RESULTS}/networks/{{folder}}/edges.csv", folder=NETWORK_FOLDERS)
GRAPHS = expand(f"{RESULTS}/networks/{{folder}}/network.graphml", folder=NETWORK_FOLDERS)
T_VALUES = expand(f"{RESULTS}/networks/{{folder}}/t_values.csv", folder=NETWORK_FOLDERS)
ESTIMATES = f"{RESULTS}/networks/{{method}}/estimates.zip"
ALL_ESTIMATES = expand(ESTIMATES, method=PAPER_METHODS + EXTRA_METHODS)

stage("networks", files=[*T_VALUES, *EDGES, *GRAPHS])


rule network:
    input:
        returns=RETURNS,
    output:
        estimates=ESTIMATES,
        classical=f"{RESULTS}/networks/{{method}}/classical/t_values.csv",
        robust=f"{RESULTS}/networks/{{method}}/robust/t_values.csv",
    log:
        logs("network.{method}"),
    wildcard_constraints:
        method="|".join(PAPER_METHODS),
    params:
        **step("network", *MODEL, state=CONTROLS),
    resources:
        **sized(),
    shell:
        RUN


use rule network as extra_network with:
    output:
        estimates=ESTIMATES,
        robust=f"{RESULTS}/networks/{{method}}/robust/t_values.csv",
    wildcard_constraints:
        method="|".join(EXTRA_METHODS) or "none",


rule edges:
    input:
        estimates=ALL_ESTIMATES,
    output:
        edges=EDGES,
        graphs=GRAPHS,
        adjacency=ADJACENCY,
        numbers=numbers("networks"),
    log:
        logs("edges"),
    group:
        "replication"
    params:
        **step("edges", "threshold"),
    resources:
        **sized(),
    shell:
        RUN
