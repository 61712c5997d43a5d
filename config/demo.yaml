# A simulated market of the paper's size, with a known network. It needs no download.
source: simulated
# Small coins are slow and noisy, and some coins come and go, as in a real market.
simulation: {delay: 0.3, bounce: 0.2, late_listings: 0.05, delistings: 0.02}
# Its effort is kept small, so that it builds in minutes.
search: {evaluations: 400, starts: 2, replicates: 2}
