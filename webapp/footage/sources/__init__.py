"""Cameras and places, with the settings that decide their flags."""
