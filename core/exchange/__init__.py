"""Export, import and listings."""
