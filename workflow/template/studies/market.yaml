# A simulated market, so that the project builds at once. For your own data, replace these lines by
#   prices: data/prices.csv
source: simulated
simulation: {coins: 20, hours: 6000}
