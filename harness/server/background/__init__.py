"""The processes behind the pages: workers that run code, and the keeper that keeps results folders current."""
