- name: sorts-outlines-as-text
  class: unit-or-format
  why: Section 1.2 comes before 1.10.
  find: CAST(split(outline, '.') AS array(integer))
  replace: outline
- name: expands-three-levels
  class: chain-cut-short
  why: Groups nest to any depth.
  find: reduce(map_keys(g.members),
  replace: reduce(sequence(1, 3),
- name: applies-rolled-back-versions
  class: wrong-filter
  why: Only published versions are in force.
  find: status IN ('published', policy)
  replace: status IN ('published', 'rolled_back', policy)
- name: trusts-the-host-sensors-ports
  class: unit-or-format
  why: The flows that it shares with other sensors show that it swaps a port's bytes, and some flows only it saw.
  find: IF(sensor = 'host', dst_port % 256 * 256 + dst_port / 256, dst_port)
  replace: min_by(dst_port, sensor) OVER (PARTITION BY flow_id)
- name: a-hotfix-overrides-the-draft
  class: wrong-calculation
  why: The draft goes on top of the live policy, even of a version with a higher number.
  find: ROW(status = 'draft', version) AS turn
  replace: version AS turn
- name: ignores-exclusions-in-groups
  class: wrong-filter
  why: A group's members are a list like a rule's, and its exclusions hold for that group alone.
  find: m LIKE '!%' AND contains(found, substr(m, 2))
  replace: "false"
