# A simulated market of the paper's size, with a known network. It needs no download.
source: simulated
# Its effort is kept small, so that it builds in minutes.
search: {evaluations: 400, starts: 2, replicates: 2}
