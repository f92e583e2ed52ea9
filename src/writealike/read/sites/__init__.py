"""A site's folder, read as its generator would publish it."""
