"""The best item sets for many users, each with scores of their own."""
