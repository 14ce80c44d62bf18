"""The strict verdict."""

import pytest

from pytest_dataclaw.kinds.question.truth import parse_truth

BOOKS = 'The Sludge\n"Exits, Desires, & Slow Fires"\nPokémon: Sun & Moon\n'
TABLE = "state,average\nPA,3.699395\nNY,1204.5\n"

RIGHT = {
    "1234567": ["1234567", "1,234,567", "1234567.0", '{"answer": 1234567}', "[1234567]", '"1,234,567"', "**1234567**"],
    "3.547008547": ["3.55", "3.547", "3.5470085.", "```json\n3.55\n```", "average\n3.55"],
    "2.675": ["2.67", "2.68", "2.675"],
    "3.544996": ["3.54", "3.545", "3.5450", "3.544996"],
    "-5.25": ["-$5.25", "$-5.25"],
    "45.2": ["percentage\n45.2", "Average user rating\n45.2"],
    "web1\nweb2": ["hostname\nweb1\nweb2", "Host name\nweb1\nweb2", "live_host_name\nweb1\nweb2"],
    "2024-03-09T10:00:00Z": ["2024-03-09T10:00:00+00:00"],
    "A,,3\nB,1,2": ["A,NULL,3\nB,1,2", '[["A", null, 3], ["B", 1, 2]]', "shop,low,high\nA,,3\nB,1,2"],
    "2020": ["2020s"],
    "-0.001": ["0", "0.00"],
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
        "State\tMean\nNY\t1,204.50\nPA\t3.70",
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
    "PA\n3.7": ["3.7"],
    "12,3.5": ["3.5, 12"],
    "2024-03-09": ["2024-09-03"],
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


def test_a_failure_shows_the_differing_rows():
    assert "Missing row: value1='cafes'" in parse_truth("Food\nCafes").fault("Food\nBars")


@pytest.mark.parametrize(
    "saved", ["PA;1.204,5\r\nNY;3,7\r\n", "sep=,\nPA,1204.5,\nNY,3.7,\n,,\n", "PA\t1,204.5\nNY\t3.7"]
)
def test_a_truth_is_read_as_a_spreadsheet_saves_it(saved):
    assert parse_truth(saved).fault('{"PA": 1204.5, "NY": 3.7}') is None
