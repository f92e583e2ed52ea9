"""HTML to blocks, the step in which nearly every format ends."""
