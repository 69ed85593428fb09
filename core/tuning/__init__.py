"""Choosing a threshold: what each one would cost, and which labels would tell most."""
