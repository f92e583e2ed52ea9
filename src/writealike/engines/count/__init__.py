"""The markov and ngram engines, over one trie."""
