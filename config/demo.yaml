# A simulated market of the paper's size, with a known network. It needs no download.
source: simulated
