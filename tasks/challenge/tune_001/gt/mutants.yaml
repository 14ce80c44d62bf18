- name: last-day-left-out
  class: time-boundary
  why: The period includes its last day.
  find: '''${to_day}'','
  replace: DATE '${to_day}' - 1,
- name: window-in-seconds
  class: unit-or-format
  why: The window is given in minutes.
  find: ${window_minutes}
  replace: ${window_minutes} / 60
- name: users-counted-once-a-day
  class: join-fan-out
  why: Distinct users do not add up over days.
  find: SELECT DISTINCT u FROM slot
  replace: SELECT u FROM slot
