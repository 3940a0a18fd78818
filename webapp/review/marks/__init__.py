"""Moments that people marked, whatever Mien made of them."""
