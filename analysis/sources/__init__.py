"""Snapshots and logs of orders -> checked customers, behind one interface: `Source`."""
