- name: current-name-holder
  why: The account is given to whoever holds the name today.
  find: created_on BETWEEN
  replace: '@day BETWEEN'
- name: future-rehire-counts
  why: A signed rehire counts as employed before starting.
  find: hired_on <= @day AND
  replace: ''
- name: first-departure
  why: The days are counted from the first time that someone left.
  find: MAX(IF(last_day
  replace: MIN(IF(last_day
- name: last-day-excluded
  why: People are leavers on their last working day.
  find: last_day >= @day
  replace: last_day > @day
