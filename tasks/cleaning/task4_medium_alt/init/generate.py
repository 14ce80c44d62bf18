from datetime import date, timedelta

PRODUCTS = {
    "Plants": ["Fern", "Olive tree", "Lavender"],
    "Tools": ["Spade", "Pruning shears", "Hose"],
    "Soil": ["Compost", "Bark mulch"],
    "Pots": ["Clay pot", "Window box"],
}
WORDS = {1: "one", 2: "two", 3: "three", 4: "four", 12: "a dozen"}


def generate(rng):
    codes = dict(zip(PRODUCTS, (f"CAT-{code}" for code in rng.sample(range(10, 99), len(PRODUCTS))), strict=True))
    common = rng.choice([1, 2, 3])
    pairs = []
    for number, order_id in enumerate(rng.sample(range(500, 5000), 254)):
        category = list(PRODUCTS)[number % 4]
        product = rng.choice(PRODUCTS[category]) if number < 250 else "TEST ITEM"
        day = date(2023, 3, 1) + timedelta(days=rng.randrange(200))
        form = rng.choice(["%m/%d/%Y", "%m/%d/%Y", "%B %d, %Y", "%Y-%m-%d"])
        price = round(rng.uniform(4, 180) + 2000 * (40 <= number < 49), 2)
        quantity = common if number % 2 or number < 14 else rng.choice(list(WORDS))
        typed = None if number < 14 else rng.choice([quantity, quantity, WORDS[quantity], f"{quantity} pcs"])
        filed = None if 14 <= number < 28 else codes[category] if number % 5 == 0 else category
        messy = (order_id, day.strftime(form), product, filed, rng.choice([price, f"${price:,.2f}"]), typed)
        clean = (order_id, day.isoformat(), product, category if filed else "Uncategorised", min(price, 500), quantity)
        pairs.append((messy, clean if number < 250 else None))
    rng.shuffle(pairs)
    return ("order_id", "date", "product", "category", "price", "quantity"), pairs
