- name: latest-review-wins
  class: late-correction
  why: An appeal outranks a later second review.
  find: "find_in_set(stage, '申诉,复审,初审'), "
  replace: ""
- name: default-threshold-everywhere
  class: wrong-calculation
  why: A scene's own threshold takes the place of the default.
  find: nvl(l.thresholds[m.scene], l.thresholds['default'])
  replace: l.thresholds['default']
- name: compared-before-rolling-up
  class: join-fan-out
  why: Two labels under one parent agree with each other, and count once.
  find: GROUP BY l.label_name, m.content_id
  replace: GROUP BY l.label_name, l.label_code, m.content_id
