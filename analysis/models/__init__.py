"""The candidate models, and how they are fitted and scored out of fold."""
