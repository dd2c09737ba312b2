"""Training the nets on drawn pictures. Needs PyTorch, which the product does not."""
