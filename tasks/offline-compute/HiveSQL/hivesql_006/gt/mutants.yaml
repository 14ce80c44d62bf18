- name: window-restarts-at-each-step
  why: The two hours run from the view, not from the step before.
  find: trail.ts + 7200
  replace: done.ts + 7200
- name: funnel-stops-at-midnight
  why: Later steps can fall in the next day's partition.
  find: date_add('${bizdate}', 1)
  replace: date_add('${bizdate}', 0)
- name: current-owner-of-the-device
  why: An anonymous event belongs to whoever was bound at the time.
  find: e.event_time >= b.bind_time AND e.event_time < nvl(b.unbind_time, '9999')
  replace: b.unbind_time IS NULL
- name: first-view-only
  why: A later view can start a deeper attempt than the first.
  find: ORDER BY depth DESC, event_time
  replace: ORDER BY event_time
