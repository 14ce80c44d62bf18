from tests.support import run_pytest, write_files

SOLUTION = (
    "from claw import answer, query\n"
    "rows = query('shop', 'SELECT item, sum(n) FROM sales WHERE NOT void GROUP BY 1')\n"
    "answer([list(row.values()) for row in rows])\n"
)
GENERATOR = """
def generate(rng):
    rows = [("tea", 40, False), ("tea", 2, False), ("tea", 5, True), ("jam", 7, False)]
    return {"shop": {"sales": [dict(zip(["item", "n", "void"], row)) for row in rows]}}
"""
MUTANTS = """
- {name: largest, find: sum(, replace: max(}
- {name: counts-void, class: wrong-filter, why: A void sale counts., find: NOT void, replace: "true"}
"""
ANSWERS = {"mutant": "tea,47.0\njam,7", "other": "tea,48\njam,7", "right": "tea,42\njam,7"}


def test_a_wrong_answer_is_named_after_the_mutant_that_gives_it(tmp_path):
    files = {
        "db_config.yaml": "db_clients: {shop: {db_type: duckdb}}",
        "db_description.txt": "A shop.",
        "generate.py": GENERATOR,
    }
    for name in ANSWERS:
        files[f"{name}/task.md"] = f"---\nkind: question\n---\nHow many of each were sold? Case {name}.\n"
        files[f"{name}/gt/solution.py"], files[f"{name}/gt/mutants.yaml"] = SOLUTION, MUTANTS
        files[f"{name}/gt/ground_truth.csv"] = ANSWERS["right"]
    script = "; ".join(f"! grep -q 'Case {name}' TASK.md || claw answer '{text}'" for name, text in ANSWERS.items())
    suite = write_files(tmp_path / "shop", files)
    run = run_pytest(tmp_path, f"--dce-suite={suite}", "--agent=command", f"--dce-agent-cmd={script}")
    assert "mistake: counts-void: A void sale counts. (wrong-filter)" in run.out
    assert [(run.of(name).solved, run.of(name).mistake, run.of(name).warnings) for name in ("other", "right")] == [
        (False, None, []),
        (True, None, []),
    ]
