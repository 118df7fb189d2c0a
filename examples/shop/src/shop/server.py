"""The handlers. Each gets typed arguments, and what it returns is checked before it is sent."""

import time
from datetime import UTC, datetime
from decimal import Decimal

from mcp.server.mcpserver.exceptions import ToolError

from shop.contracts import BrowseInput, Category, Line, Order, OrderInput, Product, Products, SearchInput
from wirepact import Server

server = Server("shop.contracts")

STOCK = {
    "tea": Product(sku="tea", name="Green tea", price=Decimal("4.50")),
    "pot": Product(sku="pot", name="Teapot", price=Decimal("24.00"), note="Hand wash only."),
}
TREE = Category(name="Shop", children=[Category(name="Kitchen", children=[Category(name="Pots")])])


@server.handler("search_products")
def search_products(args: SearchInput) -> Products:
    found = [product for product in STOCK.values() if args.text.lower() in product.name.lower()]
    return sorted(found, key=lambda product: getattr(product, args.sort))[: args.limit]


@server.handler("browse_categories")
def browse_categories(args: BrowseInput) -> Category:
    def cut(category: Category, depth: int) -> Category:
        return Category(name=category.name, children=[cut(child, depth - 1) for child in category.children if depth])

    return cut(TREE, args.depth)


@server.handler("place_order")
async def place_order(args: OrderInput) -> Order:
    if unknown := sorted(args.quantities.keys() - STOCK.keys()):
        raise ToolError(f"No such product: {', '.join(unknown)}. Use search_products to find a SKU.")
    lines = [Line(product=STOCK[sku], quantity=quantity) for sku, quantity in args.quantities.items()]
    return Order(id=time.time_ns(), placed_at=datetime.now(UTC), lines=lines, handover=args.handover)
