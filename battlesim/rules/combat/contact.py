"""The bound that every combat system's `contact` must keep."""

WIDEST_CONTACT = 200.0
"""Metres."""


def check_contact(key: str, metres: float) -> None:
    """Refuse a contact distance, given in a table's own units under `key`, that is too wide."""
    if metres > WIDEST_CONTACT:
        raise ValueError(f"{key} must come to {WIDEST_CONTACT:.0f} m or less")
