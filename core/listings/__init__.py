"""Listings: reading them, fetching their photos, and finding those that advertise the same thing."""
