- name: missing-settings-pass
  class: null-handling
  why: An inequality with null is not true, so missing settings are not reported.
  find: IS DISTINCT FROM
  replace: <>
- name: failed-scan-used
  class: wrong-filter
  why: The newest scan is used even if it broke off, so everything looks missing.
  find: .where("exit_code = 0")
  replace: ""
- name: exemptions-dropped-first
  class: wrong-filter
  why: Exemptions are removed before layering, so the global value comes back.
  find: F.broadcast(baselines)
  replace: F.broadcast(baselines.where("value <> '*'"))
