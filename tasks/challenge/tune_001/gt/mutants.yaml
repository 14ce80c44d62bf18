- name: last-day-left-out
  class: time-boundary
  why: The period includes its last day.
  find: THEN d1:=day;
  replace: THEN d1:=int4mi(day,1);
- name: window-in-seconds
  class: unit-or-format
  why: The window is given in minutes.
  find: win:=secs[${window_minutes}];
  replace: win:=${window_minutes};
- name: users-counted-once-a-day
  class: join-fan-out
  why: Distinct users do not add up over days.
  find: IF seen[x] IS NULL THEN
  replace: IF true THEN
