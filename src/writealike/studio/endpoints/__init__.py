"""The endpoints. docs/studio.md describes those for programs; the rest are the page's own."""
