"""The background job that reads folders into a library."""
