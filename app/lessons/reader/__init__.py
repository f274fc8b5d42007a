"""From Markdown to a lesson. The builder uses it, and the page fetches it for a lesson of someone's own."""
