"""What the reference request would be billed on AWS. These are counts, so they are the same on any machine."""

from benchmarks import cost


def test_the_reference_request_keeps_to_its_round_trips_write_units_and_price(tmp_path):
    approval, request, _ = cost.usage(tmp_path)
    assert (approval["reads"], approval["writes"]) == (2, 1)
    assert request["write_units"] <= 56
    assert cost.price(request) <= 55
