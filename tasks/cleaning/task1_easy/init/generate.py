from statistics import median

SPELLINGS = {
    "United States": ["USA", "US", "U.S.A.", "united states"],
    "United Kingdom": ["UK", "U.K.", "Great Britain"],
    "Germany": ["Deutschland", "GERMANY"],
    "France": ["france", "France "],
    "China": ["PRC", "中国"],
    "Netherlands": ["Holland", "The Netherlands"],
}
GIVEN = [
    "Ada",
    "Bo",
    "Chen",
    "Dara",
    "Eli",
    "Fay",
    "Gus",
    "Hana",
    "Ivo",
    "Jun",
    "Kai",
    "Lena",
    "Mo",
    "Nia",
    "Omar",
    "Pia",
    "Quin",
    "Rosa",
    "Sam",
    "Tia",
]
FAMILY = [
    "Abel",
    "Brandt",
    "Cole",
    "Dubois",
    "Evans",
    "Fischer",
    "Grant",
    "Huang",
    "Ito",
    "Jansen",
    "Klein",
    "Li",
    "Martin",
    "Novak",
    "Ortiz",
]


def generate(rng):
    names = rng.sample([f"{given} {family}" for given in GIVEN for family in FAMILY], 240)
    ages = [None if 18 <= number < 36 else rng.randint(18, 79) for number in range(len(names))]
    usual = median(age for age in ages if age is not None)
    pairs = []
    for number, (name, age) in enumerate(zip(names, ages, strict=True)):
        email = None if number < 18 else name.lower().replace(" ", ".") + "@example.org"
        country = rng.choice(list(SPELLINGS))
        clean = (name, email or "unknown@example.com", country, usual if age is None else age)
        written = rng.choice(SPELLINGS[country]) if rng.random() < 0.3 else country
        pairs.append(((name, email, written, age), clean))
        if 40 <= number < 52:
            pairs.append(pairs[-1])
        elif 52 <= number < 58:  # A duplicate that shows only once the country is standardised.
            pairs.append(((name, email, rng.choice([s for s in SPELLINGS[country] if s != written]), age), clean))
    rng.shuffle(pairs)
    return ("name", "email", "country", "age"), pairs
