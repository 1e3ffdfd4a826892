"""A log of orders -> snapshots of the active customers, with their features and outcomes."""
