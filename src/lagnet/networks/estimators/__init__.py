"""One module an estimator. `lagnet.networks.registry` lists them."""
