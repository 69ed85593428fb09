"""Image phylogeny: which of two near-duplicates is the parent of the other.

decode (`pictures`, `frames`) -> register -> measure (`edits`, `compression`) -> decide (`decision`)
"""
