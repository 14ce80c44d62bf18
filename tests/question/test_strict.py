"""The strict verdict."""

import pytest

from pytest_dataclaw.kinds.question.truth_files import accepts_with_labels, parse_truth

BOOKS = 'The Sludge\n"Exits, Desires, & Slow Fires"\nPokémon: Sun & Moon\n'
TABLE = "state,average\nPA,3.699395\nNY,1204.5\n"

RIGHT = {
    "1234567": ["1234567", "1,234,567", "1234567.0", '{"answer": 1234567}', "[1234567]", '"1,234,567"', "**1234567**"],
    "3.547008547": ["3.55", "3.547", "3.5470085.", "```json\n3.55\n```"],
    "2.675": ["2.67", "2.68", "2.675"],
    "3.544996": ["3.54", "3.545", "3.5450", "3.544996"],
    "-5.25": ["-$5.25", "$-5.25"],
    "45.2": ["45.2%", "| Average user rating |\n|---|\n| 45.2 |", '{"pct_2024": 45.2}'],
    "web1\nweb2": ["web2\nweb1", '{"hosts": ["web1", "web2"]}'],
    "hostname\nweb1\nweb2": ["web1\nweb2", "Hostname\nweb1\nweb2", '{"Hostname": ["web1", "web2"]}'],
    "Chi2\n305.124": ["305.12", "chi2\n305.12", '{"Chi2": 305.12}'],
    "Shop,Low,High\nA,1,2": [
        *("A,1,2", "shop,low,high\nA,1,2", "High,Low,Shop\n2,1,A", '{"High": 2, "Low": 1, "Shop": "A"}'),
        *('[["Shop", "Low", "High"], ["A", 1, 2]]', "| high | low | shop |\n|-|-|-|\n| 2 | 1 | A |"),
    ],
    "1,2\n3,4": ['[{"a": 1, "b": 2}, {"b": 4, "a": 3}]'],
    "gold,3\nsilver,4": ['{"gold": 3, "silver": 4}', '{"gold": {"count": 3}, "silver": {"count": 4}}'],
    "0.0031234": ["0.0031", "0.00312", "3.1e-3"],
    "0.05": ["0.05", "0.0504"],
    "0.05000000000000001": ["0.05"],
    "0.096": ["0.10", "0.096"],
    "$100": ["100", "$100.00"],
    "1200": ["1199.9999999999998", "1200.00"],
    "A,2.675\nB,2.67": ["A,2.67\nB,2.67", "A,2.68\nB,2.67"],
    "A,3\nB,3.55": ["A,3.004\nB,3.551"],
    "2024-03-09T10:00:00Z": ["2024-03-09T10:00:00+00:00"],
    "A,,3\nB,1,2": ["A,NULL,3\nB,1,2", '[["A", null, 3], ["B", 1, 2]]'],
    "2020": ["2020s"],
    "-0.001": ["-0.001", "-0.0010"],
    "2024-03-09": ["March 9, 2024", "2024/3/9"],
    "True": ["yes", "true"],
    "PA,1234.5": ["PA, 1,234.50", "PA,1,234.5", "pa\n1234.5", '["PA", 1234.5]', '{"avg": 1234.5, "state": "PA"}'],
    BOOKS: [
        "Pokémon: Sun & Moon\nThe Sludge\nExits, Desires, & Slow Fires",
        '["Exits, Desires, & Slow Fires", "The Sludge", "Pokémon: Sun & Moon"]',
        "['Exits, Desires, & Slow Fires', 'the sludge', 'Pokémon: Sun & Moon']",
        "1. The Sludge\n2. Pokémon: Sun & Moon\n3. Exits, Desires, & Slow Fires",
    ],
    "Food\nShopping\nCafes": ["Cafes, Food, Shopping", "- Food\r\n- Cafes\r\n- Shopping"],
    "Acme, Inc\nBolt": ['["Bolt", "Acme, Inc"]'],
    TABLE: [
        "NY,1204.5\nPA,3.7",
        "('NY', 1204.5)\n('PA', 3.7)",
        "State\tAverage\nNY\t1,204.50\nPA\t3.70",
        "NY: $1,204.50\nPA: $3.70",
        '{"PA": 3.7, "NY": 1204.5}',
        '{"state": ["PA", "NY"], "mean": [3.7, 1204.5]}',
        '[{"mean": 3.7, "state": "PA"}, {"mean": 1204.5, "state": "NY"}]',
        '{"state": "PA", "mean": 3.7}\n{"state": "NY", "mean": 1204.5}',
        "| state | mean |\n|---|--:|\n| PA | 3.70 |\n| NY | 1204.50 |",
    ],
}
WRONG = {
    "35": [
        *("it is NOT 35", "NOT\n35", "not: 35", "34, 35, 36", "[34, 35]", "35 or 36", "35\n35", "350", "-35", "35.01"),
        *(" ".join(map(str, range(500))), "\n".join(map(str, range(500))), "How many of the 35 shops sell tea?"),
        *("[" * 5000, "1e99", "9" * 5000, "{}", "[]", "null", "\0", '"', "NaN", "035"),
    ],
    "3.547008547": ["3.5", "3.54", "about 3.55 or 4"],
    "123456789.01": ["123456789.02"],
    "3.536": ["3.545"],
    "007": ["7"],
    "Dune\nEmma": ["The Da Vinci Code\nDune\nEmma", '["Dune", "\\ud800"]'],
    "The Da Vinci Code\nDune\nEmma": ["Dune\nEmma"],
    "PA,3.7\nNY,5": ['{"TX": null, "PA": 3.7, "NY": 5}', "TX,NaN\nPA,3.7\nNY,5", "TX,12 days\nPA,3.7\nNY,5"],
    "TX,\nPA,3.7\nNY,5": ["PA,3.7\nNY,5"],
    "B,1,2\nA,,3": ["B,1,2\nA,3,"],
    "Restaurants": ["Food\nRestaurants", "Food, Restaurants", "The answer is certainly NOT Restaurants"],
    "Food\nShopping\nCafes": ["Shopping\nCafes", "Bars\nFood\nShopping\nCafes", "Food\nShopping\nBars"],
    "0.0031": ["0", "0.00", "-0.004", "0.003", "0.0034", "-0.0031"],
    "0.031": ["0.03", "0.034"],
    "1e-12": ["0", "2e-12"],
    "0.0": ["0.004", "-0.001"],
    "12": ["12.004", "11.999", "average\n12", '{"London": 12}', '[{"Total count": 12}]'],
    "12345678901234567890": ["12345678901234567891"],
    "1234567890.25": ["1234567891.25", "1234567890.26"],
    "$100": ["€100", "100%"],
    "A,€5\nB,$5": ["A,$5\nB,€5"],
    "45%": ["$45"],
    "Ohio\nUtah": ["Utah", "Washington State\nOhio\nUtah", "state\nOhio\nUtah", '{"Texas": ["Ohio", "Utah"]}'],
    "Penn State\nHarvard\nYale": ["Harvard\nYale"],
    "web1\nweb2": ["web2", "hostname\nweb1\nweb2"],
    "name,n\nann,3\nbob,4": ["carl,many\nann,3\nbob,4", "who,count\nann,3\nbob,4", "name,n\nann,3"],
    "low,high\n1,2": ['{"high": 1, "low": 2}', "high,low\n1,2", "| high | low |\n|-|-|\n| 1 | 2 |"],
    "Paris": ['{"London": "Paris"}', '{"answer": {"Not": "Paris"}}', '{"伦敦": "Paris"}'],
    "12,3.5": ["3.5, 12"],
    "2024-03-09": ["2024-09-03", "2024-03-09 10:00", "March 9, 2023", "03/09/2024"],
    "True": ["no", "maybe", "2"],
    TABLE: ["PA,1204.5\nNY,3.7", "PA,3.7", "TX,1\nPA,3.7\nNY,1204.5", "PA\nNY"],
}


@pytest.mark.parametrize("truth", RIGHT)
def test_the_right_answer_passes_in_plain_forms(truth):
    assert [answer for answer in RIGHT[truth] if parse_truth(truth).fault(answer)] == []


@pytest.mark.parametrize("truth", WRONG)
def test_anything_more_less_or_else_fails(truth):
    assert [answer for answer in WRONG[truth] if not parse_truth(truth).fault(answer)] == []


def test_order_counts_where_the_task_says_so():
    ranking = parse_truth("data,9\nsearch,7", ordered=True)
    assert ranking.fault('[["data", 9], ["search", 7]]') is None
    assert ranking.fault('[["search", 7], ["data", 9]]')


@pytest.mark.parametrize("text", ["PA\n3.7", "ann\nbob", "Host Name\nWeb One"])
def test_a_declared_header_overrules_the_rule(text):
    body = text.partition("\n")[2]
    assert parse_truth(text, header=True).fault(body) is None
    assert parse_truth(text, header=False).fault(body)
    assert [parse_truth(text, header=header).fault(text) for header in (True, False)] == [None, None]


def test_a_failure_shows_the_differing_rows():
    assert "Missing row: value1='cafes'" in parse_truth("Food\nCafes").fault("Food\nBars")


@pytest.mark.parametrize(
    "saved", ["PA;1.204,5\r\nNY;3,7\r\n", "sep=,\nPA,1204.5,\nNY,3.7,\n,,\n", "PA\t1,204.5\nNY\t3.7"]
)
def test_a_truth_is_read_as_a_spreadsheet_saves_it(saved):
    assert parse_truth(saved).fault('{"PA": 1204.5, "NY": 3.7}') is None


@pytest.mark.parametrize(
    ("truth", "answer", "accepted"),
    [
        ("gold,3\nfree,4", "Tier,Total USD\ngold,3\nfree,4", True),
        ("3,4.5", '{"Count": 3, "Mean": 4.5}', True),
        ("web1\nweb2", "Hostname\nweb1\nweb2", True),
        ("gold,3\nfree,4", "Tier,Total USD\ngold,3\nfree,5", False),
        ("Ohio\nUtah", "Washington State\nOhio\nUtah", False),
        ("35", "not\n35", False),
    ],
)
def test_labels_are_forgiven_where_the_prompt_did_not_rule_them_out(truth, answer, accepted):
    assert parse_truth(truth).fault(answer)
    assert accepts_with_labels(parse_truth(truth), answer) == accepted
