- name: appeal-voids-the-whole-day
  class: late-correction
  why: A hit after the appeal lists the entity again.
  find: " OR i.hit_time > c.cleared_time"
  replace: ""
- name: short-ban-replaces-long
  class: wrong-calculation
  why: A new hit must not bring the expiry forward.
  find: "greatest(nvl(expire_date, ''), cast("
  replace: "(cast("
- name: rules-sorted-as-text
  class: unit-or-format
  why: As text, rule 10 comes before rule 2.
  find: "collect_set(nvl(k.rule_id, h.rule_id))"
  replace: "collect_set(cast(nvl(k.rule_id, h.rule_id) AS STRING))"
