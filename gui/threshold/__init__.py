"""The Threshold screen."""
