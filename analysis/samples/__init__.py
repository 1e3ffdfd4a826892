"""Seeded generators of the synthetic samples. No real person is in them."""
