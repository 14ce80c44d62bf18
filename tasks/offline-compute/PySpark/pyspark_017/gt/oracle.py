from collections import defaultdict

import pandas as pd


def expected(inputs, params):
    passed, failed = defaultdict(set), defaultdict(set)
    for job in inputs["ods.ci_job"].itertuples():
        if job.conclusion != "infra_failure" and job.report is not None:
            for suite, case in ((part["suite"], one) for part in job.report for one in part["cases"]):
                if case["outcome"] != "skipped":
                    side = passed if case["outcome"] == "passed" else failed
                    side[suite, case["name"].partition("[")[0]].add((job.commit_sha, job.platform, case["name"]))
    rows = []
    for test in failed:
        ran, flaked = (
            len({run[0] for run in runs}) for runs in (passed[test] | failed[test], passed[test] & failed[test])
        )
        if flaked:
            rows.append((*test, ran, flaked, round(flaked / ran, 4)))
    return {
        "ads.flaky_test": pd.DataFrame(rows, columns=["suite", "test", "commits_run", "commits_flaked", "flake_rate"])
    }
