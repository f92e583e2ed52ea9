"""Articles as Markdown, text, JSON and HTML. In all of them, text stays text."""
