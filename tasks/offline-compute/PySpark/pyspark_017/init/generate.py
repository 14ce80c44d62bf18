import pandas as pd

SUITES = {
    "api": [
        "test_login[sso]",
        "test_login[password]",
        "test_timeout",
        "test_paging",
        "test_upload[0]",
        "test_upload[10mb]",
    ],
    "worker": ["test_timeout", "test_retry", "test_lock", "test_cron[utc]", "test_cron[dst]"],
    "ui": ["test_login", "test_drag", "test_paths", "test_theme"],
}


def generate(rng, params):
    commits = [f"{rng.integers(16**7):07x}{i:02x}" for i in range(45)]
    flakiness = {name: float(rng.choice([0.03, 0.08, 0.25])) for names in SUITES.values() for name in names}
    jobs = []

    def outcome(name, commit, platform):
        if name == "test_paths":  # broken on one platform, and never flaky
            return "failed" if platform == "windows" else "passed"
        if name.startswith("test_cron"):  # one variant broken for a while
            return "failed" if name.endswith("[dst]") and commit < 9 else "passed"
        if name == "test_drag" and commit % 4 == 0:
            return "skipped"
        if name == "test_drag" and commit == 1:
            return ["passed", "error"][len(jobs) % 2]
        return str(rng.choice(["failed", "error"])) if rng.random() < flakiness[name] else "passed"

    for commit, sha in enumerate(commits):
        for platform in ("linux", "windows"):
            for attempt in range(2 if commit < 3 else int(rng.integers(1, 4))):
                broken = attempt == 2 and commit % 2 == 0
                report = [
                    {
                        "suite": suite,
                        "cases": [
                            {"name": n, "outcome": "error" if broken else outcome(n, commit, platform)} for n in names
                        ],
                    }
                    for suite, names in SUITES.items()
                ]
                green = all(case["outcome"] in ("passed", "skipped") for suite in report for case in suite["cases"])
                jobs.append(
                    (
                        len(jobs) + 1,
                        sha,
                        platform,
                        "infra_failure" if broken else "success" if green else "failure",
                        report,
                    )
                )
    jobs.append((len(jobs) + 1, commits[5], "linux", "failure", None))

    return {
        "ods.ci_job": pd.DataFrame(jobs, columns=["job_id", "commit_sha", "platform", "conclusion", "report"]),
        "ods.git_commit": pd.DataFrame({"commit_sha": commits, "author": rng.choice(["ana", "bo", "cy", "dee"], 45)}),
    }
