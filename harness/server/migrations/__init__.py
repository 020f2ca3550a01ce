"""The history of the database's tables. A migration that has been released is never edited."""
