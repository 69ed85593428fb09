"""The last full look: all of a spare is compared with all of its keeper, in a worker, before it may go."""
