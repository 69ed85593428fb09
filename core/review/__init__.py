"""The rules of reviewing: queue, groups, calibration and clean-up."""
