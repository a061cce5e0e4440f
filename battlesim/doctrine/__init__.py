"""What a commander decides, given only what he believes."""
