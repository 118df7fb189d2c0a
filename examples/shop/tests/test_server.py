from shop.server import server

from wirepact.testing import call_tool


def order(**quantities):
    return call_tool(server, "place_order", {"quantities": quantities, "handover": {"kind": "pickup"}})


def test_an_order_adds_up():
    assert order(tea=2, pot=1).structured_content["total"] == "33.00"


def test_an_unknown_product_is_named():
    result = order(coffee=1)
    assert result.is_error
    assert "coffee" in result.content[0].text
