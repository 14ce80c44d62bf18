- name: current-name-holder
  class: point-in-time
  why: The account is given to whoever holds the name today.
  find: created_on BETWEEN
  replace: '@day BETWEEN'
- name: future-rehire-counts
  class: point-in-time
  why: A signed rehire counts as employed before starting.
  find: hired_on <= @day AND
  replace: ''
- name: first-departure
  class: wrong-calculation
  why: The days are counted from the first time that someone left.
  find: MAX(IF(last_day
  replace: MIN(IF(last_day
- name: last-day-excluded
  class: time-boundary
  why: People are leavers on their last working day.
  find: last_day >= @day
  replace: last_day > @day
