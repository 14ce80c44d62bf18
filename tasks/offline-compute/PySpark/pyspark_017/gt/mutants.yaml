- name: platforms-mixed
  class: wrong-key
  why: A test that always fails on one platform looks flaky.
  find: '"platform", "name")'
  replace: '"name")'
- name: variants-mixed
  class: wrong-key
  why: A broken variant beside a working one looks flaky.
  find: '"platform", "name")'
  replace: '"platform")'
- name: skips-count-as-runs
  class: wrong-filter
  why: Commits on which the test was skipped dilute its rate.
  find: outcome <> 'skipped'
  replace: outcome IS NOT NULL
