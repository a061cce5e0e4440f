"""The rule systems: dice in, outcomes out."""
