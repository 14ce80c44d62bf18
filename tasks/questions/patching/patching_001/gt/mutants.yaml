- name: planned-retirement-is-retired
  class: point-in-time
  why: A host whose retirement lies ahead is left out.
  find: " OR retired_on > '2024-06-30'"
  replace: ""
- name: names-as-spelled
  class: wrong-key
  why: The scanner's names are not normalised.
  find: "lower(split_part(target, '.', 1))"
  replace: "target"
