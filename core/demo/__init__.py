"""The sample library: scenes that the product draws, and the copies that people would make of them."""
