"""What both sides of the bridge agree on: the messages, and how values are written in them."""
