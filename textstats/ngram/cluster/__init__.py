"""Count and smooth n-grams on a Dask cluster, so that no process holds them all."""
