"""Reading what users type and save: files, YAML, tables, names, numbers and times."""
