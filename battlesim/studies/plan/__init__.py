"""From what a study is asked to its arms."""
