- name: planned-retirement-is-retired
  why: A host whose retirement lies ahead is left out.
  find: " OR retired_on > '2024-06-30'"
  replace: ""
- name: names-as-spelled
  why: The scanner's names are not normalised.
  find: "lower(split_part(target, '.', 1))"
  replace: "target"
