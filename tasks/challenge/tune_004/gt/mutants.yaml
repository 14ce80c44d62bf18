- name: north-edge-included
  class: wrong-filter
  why: A ride on the north edge belongs to the next zone.
  find: k=1+${north}*2
  replace: k=1+LEAST(${north}+1,12000)*2
- name: last-minute-included
  class: time-boundary
  why: A ride that starts at the very end of the period is outside it.
  find: '''${to_time}'')'
  replace: '''${to_time}'')+1'
- name: keeps-earlier-overdue-rides
  class: unsafe-write
  why: Each request replaces the list of overdue rides.
  find: DELETE FROM overdue_rides;
  replace: DO 0;
