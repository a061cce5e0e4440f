"""Each real battle says where its orders come from, and has a record that can test its fighting."""

import pytest

import battlesim
from battlesim.scenario import library
from battlesim.scenario.record import RECORD_FILE, read_record

REAL = {
    name: record
    for name, path in library.battles().items()
    if (record := path.with_name(RECORD_FILE)).exists()
}


@pytest.mark.parametrize("name", REAL)
def test_every_order_has_its_source(name):
    setup = battlesim.load(name).setup
    sourced = {each.name for each in setup.annotations if each.about == "order" and each.source}
    assert sourced == {order.name for order in setup.orders}


@pytest.mark.parametrize("name", REAL)
def test_half_of_a_records_events_are_fights_places_taken_or_breaks(name):
    history = read_record(REAL[name], battlesim.load(name))
    asks = {outcome.name: outcome.asks for outcome in history.scenario.setup.outcomes}
    fighting = [e for e in history.events if asks[e.outcome] in ("fights", "takes", "breaks")]
    assert history.margin and all(event.source for event in history.events)
    assert 2 * len(fighting) >= len(history.events) >= (4 if name == "sforzesca-1849" else 8)
