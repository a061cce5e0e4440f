"""What rules and doctrines are shown, what they must offer, and what they hand back."""
