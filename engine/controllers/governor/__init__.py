"""The governor controller."""
