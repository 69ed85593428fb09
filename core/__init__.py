"""Everything that Twinsight does, without a window."""
