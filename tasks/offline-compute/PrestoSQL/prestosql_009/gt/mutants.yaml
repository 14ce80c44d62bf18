- name: sorts-outlines-as-text
  why: Section 1.2 comes before 1.10.
  find: CAST(split(outline, '.') AS array(integer))
  replace: outline
- name: expands-three-levels
  why: Groups nest to any depth.
  find: reduce(map_keys(g.members),
  replace: reduce(sequence(1, 3),
- name: applies-rolled-back-versions
  why: Only published versions are in force.
  find: status IN ('published', policy)
  replace: status IN ('published', 'rolled_back', policy)
