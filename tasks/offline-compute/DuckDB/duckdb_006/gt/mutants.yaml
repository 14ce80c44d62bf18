- name: versions-as-text
  why: 1.10 sorts before 1.9.
  find: list_resize(string_split(v, '.')::INTEGER[], 3, 0)
  replace: v
- name: unpadded-versions
  why: 1.10 is taken to be lower than 1.10.0.
  find: list_resize(string_split(v, '.')::INTEGER[], 3, 0)
  replace: string_split(v, '.')::INTEGER[]
- name: partial-scans
  why: An aborted scan hides the packages that it did not reach.
  find: ' WHERE state = ''completed'''
  replace: ''
- name: fleet-waiver-missed
  why: A waiver with no host covers none.
  find: coalesce(w.host_id, l.host_id)
  replace: w.host_id
