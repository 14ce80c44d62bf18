- name: platforms-mixed
  why: A test that always fails on one platform looks flaky.
  find: '"platform", "name")'
  replace: '"name")'
- name: variants-mixed
  why: A broken variant beside a working one looks flaky.
  find: '"platform", "name")'
  replace: '"platform")'
- name: skips-count-as-runs
  why: Commits on which the test was skipped dilute its rate.
  find: outcome <> 'skipped'
  replace: outcome IS NOT NULL
