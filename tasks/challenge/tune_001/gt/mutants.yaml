- name: last-day-left-out
  class: time-boundary
  why: The period includes its last day.
  find: event.key < (to_day + 1) * 40000
  replace: event.key < to_day * 40000
- name: steps-in-one-second
  class: time-boundary
  why: A step must be strictly later than the one before, and events often share a second.
  find: ORDER BY second * 4 - step) AS began
  replace: ORDER BY second * 4 + step) AS began
- name: window-restarts-at-step-2
  class: wrong-calculation
  why: The window runs from step 1 for the whole attempt.
  find: WHEN step = 2 THEN began END
  replace: WHEN step = 2 AND began > second - ${window_minutes} * 60 - 1 THEN second END
- name: users-counted-once-a-day
  class: join-fan-out
  why: Distinct users do not add up over days.
  find: "count(DISTINCT id)\n    FROM actions"
  replace: "count(DISTINCT second / 86400 * 40001 + id)\n    FROM actions"
