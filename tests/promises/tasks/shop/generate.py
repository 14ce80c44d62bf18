def generate(rng):
    return {"till": {"sales": [{"amount": 10}, {"amount": 32}]}}
