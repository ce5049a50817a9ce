"""The web pages, the JSON API and the editor's desk."""
