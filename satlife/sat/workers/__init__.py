"""The processes that run tasks: on this machine, or on a Dask cluster."""
