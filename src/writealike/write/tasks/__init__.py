"""Each way of writing, with its options, its outline and its prompt."""
