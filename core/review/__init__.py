"""The queue of pairs, and the verdicts on them."""
