"""`battlesim edit`: a scenario drawn in the browser, and saved in its own files."""
