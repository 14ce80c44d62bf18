- name: leavers-keep-their-seat
  class: late-correction
  why: With departures left out of the versioned view, the last seat stays in force.
  find: AS rn FROM seat_changes)
  replace: AS rn FROM seat_changes WHERE seat_action = 'joined')
- name: quotes-are-plans
  class: wrong-filter
  why: A quote replaces the plan that is paid for.
  find: " WHERE billing_type <> 'quoted'"
  replace: ""
- name: unsubscribed-workspaces-lost
  class: dropped-rows
  why: An inner join drops the events of workspaces with no plan yet, and of users with no seat.
  find: LEFT JOIN plans
  replace: JOIN plans
- name: null-flag-drops-mobile
  class: null-handling
  why: NOT of a missing flag is not true, so only the web app is counted.
  find: e.impersonated IS NOT TRUE
  replace: NOT e.impersonated
