"""Users' files, read and validated into immutable data."""
