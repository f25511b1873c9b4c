"""Carries out the trees."""
