"""The Groups screen: keepers, clusters to confirm, cleaning up and restoring."""
