"""Where grading jobs run besides this process: a pool of local processes, or a Dask cluster."""
