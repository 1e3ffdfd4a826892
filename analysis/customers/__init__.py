"""Customers as the method sees them: their table, their ids, their levels and their splits."""
