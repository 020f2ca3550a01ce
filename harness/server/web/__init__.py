"""The routes and their pages."""
