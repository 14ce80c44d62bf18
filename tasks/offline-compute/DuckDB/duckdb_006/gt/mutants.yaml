- name: versions-as-text
  class: unit-or-format
  why: 1.10 sorts before 1.9.
  find: list_resize(string_split(v, '.')::INTEGER[], 3, 0)
  replace: v
- name: unpadded-versions
  class: unit-or-format
  why: 1.10 is taken to be lower than 1.10.0.
  find: list_resize(string_split(v, '.')::INTEGER[], 3, 0)
  replace: string_split(v, '.')::INTEGER[]
- name: partial-scans
  class: wrong-filter
  why: An aborted scan hides the packages that it did not reach.
  find: ' WHERE state = ''completed'''
  replace: ''
- name: fleet-waiver-missed
  class: null-handling
  why: A waiver with no host covers none.
  find: coalesce(w.host_id, l.host_id)
  replace: w.host_id
