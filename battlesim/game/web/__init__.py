"""The game in the browser. The page is in this folder, and draws with the replay's scripts."""
