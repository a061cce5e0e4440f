"""Users' own systems and doctrines in a battle: what they are shown, and what they hand back."""
