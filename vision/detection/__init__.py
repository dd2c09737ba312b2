"""Runs the nets, and reads pieces and occlusion from their maps."""
