"""Taking a file's inventory. It runs in a worker when it is first needed, and never in a scan."""
