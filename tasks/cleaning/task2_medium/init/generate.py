from datetime import date, timedelta
from statistics import median

PRODUCTS = {
    "Electronics": (["Laptop", "Monitor", "Headphones"], 1800, ["Electronis", "electronics", "Electrnics"]),
    "Furniture": (["Desk", "Bookshelf", "Armchair"], 900, ["Furnture", "FURNITURE", "Furniture "]),
    "Clothing": (["Raincoat", "Jeans", "Scarf"], 160, ["Clothng", "clothing", "Cloting"]),
    "Groceries": (["Coffee", "Olive oil", "Rice"], 30, ["Grocries", "groceries", "Grocereis"]),
}
DATES = ["%Y-%m-%d", "%Y-%m-%d", "%d/%m/%Y", "%Y/%m/%d", "%d %b %Y", "%d.%m.%Y"]
PRICES = ["${:,.2f}", "{:.2f}", "{:.2f} USD"]


def generate(rng):
    categories = [rng.choice(list(PRODUCTS)) for _ in range(280)]
    prices = [None if n < 20 else round(rng.uniform(0.2, 1) * PRODUCTS[c][1], 2) for n, c in enumerate(categories)]
    usual = median(price for price in prices if price is not None)
    pairs = []
    for number, order_id in enumerate(rng.sample(range(10_000, 20_000), len(categories))):
        category, price = categories[number], prices[number]
        products, _, typos = PRODUCTS[category]
        day, form = date(2024, 1, 1) + timedelta(days=rng.randrange(300)), rng.choice(DATES)
        if number == 0:  # It settles that the dates with slashes are day-first.
            day, form = day.replace(day=25), "%d/%m/%Y"
        product, quantity = rng.choice(products), None if 20 <= number < 32 else rng.randint(1, 6)
        written = rng.choice(PRICES).format(price) if price else None if number < 12 else rng.choice(["N/A", "unknown"])
        typed = rng.choice(typos) if rng.random() < 0.25 else category
        clean = (order_id, day.isoformat(), product, category, price or usual, quantity or 1)
        pairs += [((order_id, day.strftime(form), product, typed, written, quantity), clean)] * (
            2 if number >= 268 else 1
        )
    rng.shuffle(pairs)
    return ("order_id", "date", "product", "category", "price", "quantity"), pairs
