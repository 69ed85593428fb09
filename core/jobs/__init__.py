"""Worker processes, local or on Dask, and the one way to report progress, pause and cancel."""
