"""A reader for each format. It reports what a file says of each post, and decides nothing."""
