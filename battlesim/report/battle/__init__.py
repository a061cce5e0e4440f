"""One battle as text: its account, its outline, its odds and its log."""
