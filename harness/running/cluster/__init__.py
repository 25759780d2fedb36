"""Running on Dask. `client` hands out the work, and `remote` does it on the cluster's hosts."""
